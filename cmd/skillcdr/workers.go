package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr/internal/service/cluster"
	"github.com/skillcdr/skillcdr/internal/service/pool"
	"github.com/skillcdr/skillcdr/internal/service/wire"
)

// poolFlags are the flags of every command that parses in worker processes.
type poolFlags struct {
	pipelineFlags
	memory  int // in MiB
	timeout ageValue
}

func (f *poolFlags) register(cmd *cobra.Command) {
	f.pipelineFlags.register(cmd)
	f.memory, f.timeout = 1024, ageValue(time.Minute)
	// These commands outlive the day on which they start.
	f.date, cmd.Flags().Lookup("date").DefValue = time.Time{}, ""
	cmd.Flags().Var((*countValue)(&f.memory), "memory", "hold a skill whose worker needs more than `MIB` mebibytes")
	cmd.Flags().Var(&f.timeout, "timeout", "hold a skill whose worker needs longer than `DURATION`")
}

func (f *poolFlags) now() time.Time { return cmp.Or(f.date, time.Now().UTC()) }

// withPool calls do with a client whose work goes to a pool of worker processes.
func (f *poolFlags) withPool(cmd *cobra.Command, do func(*wire.Client, *pool.Pool) error) error {
	pipeline, err := f.pipeline()
	if err != nil {
		return err
	}
	p, err := pool.Start(cmd.Context(), pool.Options{
		Args: []string{os.Args[0], parseCommand().Name()}, Tool: tool(), Policy: pipeline.Policy(),
		Workers: f.jobs, Memory: int64(f.memory) << 20, Timeout: time.Duration(f.timeout),
	})
	if err != nil {
		return err
	}
	if !p.Confined() {
		logger(cmd).Warn("this system has no Landlock, so workers can reach this account's files")
	}
	return closing(p, do(&wire.Client{Pipeline: pipeline, Basis: wire.NewBasis(tool(), pipeline), Unpacker: p, Examiner: p}, p))
}

// parseCommand is what a worker process runs.
func parseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "parse", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return pool.Serve() },
	}
}

// logger returns the log of a command that keeps running. It quotes whatever is not plain text.
func logger(cmd *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
}

// natsFlags are the flags of the commands that make up a cluster.
type natsFlags struct{ url, credentials, ca string }

func (f *natsFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.url, "nats", "", "share the work through the NATS server at `URL`")
	cmd.Flags().StringVar(&f.credentials, "nats-creds", "", "log in to NATS with the credentials in `FILE` (default $SKILLCDR_NATS_TOKEN, if set)")
	cmd.Flags().StringVar(&f.ca, "nats-ca", "", "trust the certificates in `FILE` for NATS")
}

func (f *natsFlags) options(cmd *cobra.Command, c *wire.Client) cluster.Options {
	return cluster.Options{
		URL: f.url, Token: os.Getenv("SKILLCDR_NATS_TOKEN"), Credentials: f.credentials, CA: f.ca,
		Basis: c.Basis, MaxMessage: wire.MaxMessage(c.Pipeline.Policy().Limits), Lease: cluster.DefaultLease, Log: logger(cmd),
	}
}

func workerCommand() *cobra.Command {
	var (
		workers poolFlags
		nats    natsFlags
	)
	cmd := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Examine skills for a service, as one of a cluster",
		Long: `worker takes jobs that "serve --nats" has queued. It needs no key and keeps no
state, but the service signs what it clears. It must have the service's version,
catalogue and policy. Off loopback, NATS needs a tls:// address and credentials.`,
		Example: `  skillcdr worker --nats tls://nats.example.com:4222 --nats-creds worker.creds`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return workers.withPool(cmd, func(c *wire.Client, p *pool.Pool) error {
				// One job is on its way for each that is being parsed.
				err := cluster.Work(cmd.Context(), nats.options(cmd, c), p, 2*workers.jobs)
				if _, ok := errors.AsType[*cluster.RefusedError](err); ok {
					return withHint(err, "run the service's version of skillcdr, with its --policy and --baseline")
				}
				return err
			})
		},
	}
	workers.register(cmd)
	cmd.Flags().Lookup("date").Hidden = true // each job has the service's
	nats.register(cmd)
	cmd.MarkFlagsOneRequired("nats")
	return cmd
}
