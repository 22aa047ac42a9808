package network

import (
	"errors"
	"fmt"
)

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Refuse is an error, formatted as by fmt.Errorf, that blames the input and not
// the program. The command exits with status 2 on one, and a study records it
// as a refusal.
func Refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Refused reports whether err, or an error that it wraps, came from Refuse.
func Refused(err error) bool { return errors.As(err, new(refusal)) }
