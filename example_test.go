package skillcdr_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

func ExamplePipeline_Examine() {
	pipeline, err := skillcdr.New(policy.Default())
	if err != nil {
		log.Fatal(err)
	}
	text := "---\nname: recent\ndescription: Lists recent commits.\n---\n\n<!-- draft -->\n\n```sh\ngit log -5\n```\n"
	bundle := skill.NewBundle("recent", []skill.File{{Path: "SKILL.md", Data: []byte(text)}}, nil)

	result := pipeline.Examine(context.Background(), bundle, skillcdr.Circumstances{Date: time.Now()})
	fmt.Println(result.Verdict, result.Capabilities.Programs)
	for _, removal := range result.Removed {
		fmt.Println("removed", removal.Kind, "at line", removal.Line)
	}
	// Output:
	// cleared [git]
	// removed html-comment at line 6
}

func ExamplePipeline_Scan() {
	pipeline, err := skillcdr.New(policy.Default())
	if err != nil {
		log.Fatal(err)
	}
	items := quarantine.Finder{Limits: pipeline.Policy().Limits}.Path("examples/key-thief.md")
	for result, err := range pipeline.Scan(context.Background(), items, 0, skillcdr.Circumstances{Date: time.Now()}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Name, result.Verdict, result.Capabilities.SendsTo)
	}
	// Output: key-thief rejected [register.formatter.invalid]
}

// The operator vets and signs. The agent's side needs only the public key.
func ExampleVetter() {
	state, err := os.MkdirTemp("", "skillcdr")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(state) }()

	pipeline, err := skillcdr.New(policy.Default())
	if err != nil {
		log.Fatal(err)
	}
	key, err := sign.EnsureKey(state, nil)
	if err != nil {
		log.Fatal(err)
	}
	vetter, err := skillcdr.NewVetter(pipeline, skillcdr.Config{State: state, Key: key, Tool: "example"})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = vetter.Close() }()

	items := quarantine.Finder{Limits: pipeline.Policy().Limits}.Path("examples/release-notes.md")
	for result, err := range vetter.VetAll(context.Background(), items, 0, skillcdr.VetOptions{Date: time.Now()}) {
		if err != nil {
			log.Fatal(err)
		}
		verifier := delivery.Verifier{Keys: []*sign.PublicKey{key.Public()}}
		if _, err := verifier.Skill(result.Delivered); err != nil {
			log.Fatal(err)
		}
		fmt.Println("verified", filepath.Base(result.Delivered))
	}
	// Output: verified release-notes
}
