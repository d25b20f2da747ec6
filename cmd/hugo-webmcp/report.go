package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/hugo-webmcp/hugo-webmcp/internal/diag"
)

// reportVersion is the format of --format json. Fields are added, never renamed.
const reportVersion = 1

var cannotRun = diag.Define("cannot-run", diag.Error,
	"The command stopped for a cause that has no id of its own.",
	"Mend the cause that the message names, or run the command with --help.")

// report prints a command's outcome and settles its exit code. In JSON, the fields of result
// (a struct, or nil) stand beside version and findings; in text, summary follows the findings.
func (a *app) report(findings []diag.Finding, result any, summary func(io.Writer)) error {
	findings = diag.Sorted(diag.Relevel(findings, a.levels))
	errorCount, warningCount := diag.Count(findings, diag.Error), diag.Count(findings, diag.Warning)
	a.failed = a.failed || errorCount > 0 || a.strict && warningCount > 0
	if a.format == "json" {
		return writeJSON(os.Stdout, findings, result)
	}
	diag.WriteText(os.Stdout, findings)
	if summary != nil {
		summary(os.Stdout)
	}
	if errorCount+warningCount > 0 {
		fmt.Printf("%s, %s\n", diag.Plural(errorCount, "error"), diag.Plural(warningCount, "warning"))
	}
	return nil
}

// reportFailure says why the command could not run. err may join several findings.
func (a *app) reportFailure(err error) {
	findings := diag.Sorted(findingsOf(err))
	if a.format == "json" && !a.protocol && writeJSON(os.Stdout, findings, nil) == nil {
		return
	}
	diag.WriteText(os.Stderr, findings)
}

func findingsOf(err error) []diag.Finding {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var findings []diag.Finding
		for _, err := range joined.Unwrap() {
			findings = append(findings, findingsOf(err)...)
		}
		return findings
	}
	finding, ok := errors.AsType[diag.Finding](err)
	if !ok {
		finding = cannotRun.At("", "%v", err)
	}
	return []diag.Finding{finding.WithSeverity(diag.Error)}
}

func writeJSON(w io.Writer, findings []diag.Finding, result any) error {
	fields := map[string]any{"version": reportVersion, "findings": findings}
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	var extra map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &extra); err != nil {
		return err
	}
	for name, value := range extra {
		fields[name] = value
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(fields)
}
