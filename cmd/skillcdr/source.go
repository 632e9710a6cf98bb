package main

import (
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/quarantine/source"
)

const sourceHelp = `A SOURCE is a folder, a Markdown file or an archive, or an address:

  @owner/slug[@version]         a skill on ClawHub
  clawhub:/listing              all of ClawHub; clawhub:/export is its bulk export
  owner/repo[/folder][#ref]     a repository on GitHub; also gitlab:group/repo
  https://host/repo.git[#ref]   any git repository, or a forge's tree address
  https://host/skill.zip        an archive or a Markdown file
  https://host[#name]           a site's well-known index of skills`

// sourceFlags are the flags of every command that takes a SOURCE.
type sourceFlags struct {
	allowHosts []string
	volume     string // see [quarantine.Finder.Volume]
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	cmd.Long += "\n\n" + sourceHelp
	cmd.Flags().StringSliceVar(&f.allowHosts, "allow-host", nil, "fetch from `HOST[:PORT]` although its address is private; may be repeated")
}

// find returns the skills of each source in turn. strays may be nil.
func (f *sourceFlags) find(cmd *cobra.Command, p *policy.Policy, sources iter.Seq[string], strays func(source string, files int)) iter.Seq[quarantine.Item] {
	resolver := source.New(source.Options{
		Finder:     quarantine.Finder{Limits: p.Limits, Strays: strays, Volume: f.volume},
		AllowHosts: f.allowHosts,
		OnlyHosts:  p.FetchHosts,
		Getenv:     os.Getenv,
		Warn:       func(source, warning string) { warn(cmd.ErrOrStderr(), "%s: %s", source, warning) },
	})
	return func(yield func(quarantine.Item) bool) {
		for name := range sources {
			for item := range resolver.Find(cmd.Context(), name) {
				if !yield(item) {
					return
				}
			}
		}
	}
}
