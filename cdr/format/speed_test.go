package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/cdr/format"
	"github.com/skillcdr/skillcdr/cdr/format/data"
	"github.com/skillcdr/skillcdr/cdr/format/internal/formattest"
	"github.com/skillcdr/skillcdr/cdr/format/xml"
)

func measure(b *testing.B, parse format.Parser, sources ...format.Source) {
	size := 0
	for _, src := range sources {
		size += len(src.Data)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, src := range sources {
			if doc, err := parse(src); err == nil {
				_, _ = doc.Syntax.Emit(nil)
			}
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	for _, c := range []struct {
		kind  string
		parse format.Parser
	}{{".json", data.JSON}, {".yaml", data.YAML}, {".csv", data.CSV}, {".xsd", xml.Parse}} {
		var sources []format.Source
		for name, content := range distinctFiles(b, c.kind) {
			sources = append(sources, formattest.Source(name, content))
		}
		b.Run(c.kind[1:], func(b *testing.B) { measure(b, c.parse, sources...) })
	}
}

// BenchmarkGrowth repeats the piece of each format that costs most, on one line where it can.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range []struct {
		name                 string
		parse                format.Parser
		first, piece, ending string
	}{
		{"json", data.JSON, "{", "\"k%d\": \"a\u200b\\n b\", /* c */", "}"},
		{"yaml", data.YAML, "{", "k%d: \"a\u200b\\n b\", ", "}"},
		{"toml", data.TOML, "", "t.k%d = 'a\u200b b' # c\n", ""},
		{"csv", data.CSV, "", "%d,\"a\u200b b\"\n", ""},
		{"xml", xml.Parse, "<svg>", "<a k='%d\u200b'/>b&amp;\n<!-- c -->", "</svg>"},
	} {
		for _, count := range []int{5_000, 50_000} {
			var in strings.Builder
			for i := range count {
				fmt.Fprintf(&in, c.piece, 100_000+i)
			}
			src := formattest.Source(c.name, c.first+in.String()+c.ending)
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) { measure(b, c.parse, src) })
		}
	}
}
