// Reference writes the manual's page on the built-in rules to a file.
package main

import (
	"bytes"
	"log"
	"os"

	"github.com/skillcdr/skillcdr/internal/report"
	"github.com/skillcdr/skillcdr/patterns"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: reference FILE")
	}
	catalogue, err := patterns.Load(nil)
	if err != nil {
		log.Fatal(err)
	}
	var page bytes.Buffer
	if err := report.WriteRuleReference(&page, catalogue.Rules()); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], page.Bytes(), 0o666); err != nil {
		log.Fatal(err)
	}
}
