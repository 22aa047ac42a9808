package formats

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// view is bytes as a string that must not outlive them.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func isDigit(c byte) bool { return c-'0' < 10 }

// natural is the value of up to 18 digits.
func natural[T string | []byte](cell T) (value int64, ok bool) {
	if len(cell) == 0 || len(cell) > 18 {
		return 0, false
	}
	for i := range len(cell) {
		if !isDigit(cell[i]) {
			return 0, false
		}
		value = value*10 + int64(cell[i]-'0')
	}
	return value, true
}

// smallLimit bounds the names that are kept as numbers: those of up to eight digits.
const smallLimit = 100_000_000

// small is the value of a name that is a number below smallLimit, written with no leading zero.
func small[T string | []byte](name T) (int32, bool) {
	if len(name) > 8 || len(name) > 1 && name[0] == '0' {
		return 0, false
	}
	value, ok := natural(name)
	return int32(value), ok
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// decimal is the value of a finite number written with a decimal point.
func decimal(cell string) (float64, bool) {
	digits := strings.TrimPrefix(cell, "-")
	if len(digits) == 0 || len(digits) > 15 {
		return longDecimal(cell)
	}
	// Up to 15 digits and their power of ten are exact, so one division rounds correctly.
	mantissa, point := int64(0), -1
	for i := range len(digits) {
		switch c := digits[i]; {
		case isDigit(c):
			mantissa = mantissa*10 + int64(c-'0')
		case c == '.' && point < 0 && len(digits) > 1:
			point = len(digits) - 1 - i
		default:
			return longDecimal(cell)
		}
	}
	if len(digits) < len(cell) {
		mantissa = -mantissa
	}
	if point <= 0 {
		return float64(mantissa), true
	}
	return float64(mantissa) / powersOfTen[point], true
}

func longDecimal(cell string) (float64, bool) {
	// ParseFloat also knows words and hexadecimal, which has its x among the first three bytes.
	if cell == "" || cell[0] > '9' || len(cell) > 2 && (cell[1]|0x20 == 'x' || cell[2]|0x20 == 'x') || strings.IndexByte(cell, '_') >= 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && value-value == 0
}

// isNumber accepts a decimal point or a decimal comma.
func isNumber(cell string) bool {
	if at := strings.IndexByte(cell, ','); at > 0 && at+1 < len(cell) {
		cell = cell[:at] + "." + cell[at+1:]
	}
	_, ok := decimal(cell)
	return ok
}

// couldBeThousands reports whether a number has the shape of 1,234 or 1.234.
func couldBeThousands(cell string) bool {
	cell = strings.TrimLeft(cell, "+-")
	at := strings.IndexAny(cell, ",.")
	return at >= 1 && at <= 3 && cell[0] != '0' && len(cell) == at+4 && !strings.ContainsAny(cell, "eE")
}

func notFinite(cell string) bool {
	value, _ := strconv.ParseFloat(cell, 64)
	return math.IsInf(value, 0) || math.IsNaN(value)
}

// number is the value of a cell, which the error calls what.
func (d *dialect) number(what string, cell []byte) (float64, error) {
	text := view(cell)
	if value, ok := decimal(text); ok {
		if d.decimalComma && couldBeThousands(text) {
			return 0, fmt.Errorf("%s %s has a point among numbers with decimal commas; write it without a thousands separator", what, quote(cell))
		}
		return value, nil
	}
	if value, ok := decimal(strings.Replace(text, ",", ".", 1)); ok {
		if !d.decimalComma && couldBeThousands(text) {
			return 0, fmt.Errorf("the comma in %s %s could mark decimals or thousands; write it with a decimal point", what, quote(cell))
		}
		return value, nil
	}
	if notFinite(text) {
		return 0, fmt.Errorf("%s %s is not a finite number", what, quote(cell))
	}
	return 0, fmt.Errorf("%s %s is not a number", what, quote(cell))
}

// weightOf is the value of a weight in a format that has only decimal points.
func weightOf(cell []byte) (float64, error) {
	return new(dialect).number("weight", bytes.TrimSpace(cell))
}

func appendNumber(to []byte, value float64) []byte {
	if whole := int64(value); float64(whole) == value && math.Abs(value) < 1e15 {
		return strconv.AppendInt(to, whole, 10)
	}
	return strconv.AppendFloat(to, value, 'g', -1, 64)
}
