package cli

import (
	"github.com/coterie/coterie/host/report"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/study"
)

// studyReport is the files that a study stores beside its tables.
func studyReport(s *study.Summary) []result.File { return []result.File{report.StudyPage(s)} }
