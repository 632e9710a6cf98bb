package main

import (
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/service"
	"github.com/skillcdr/skillcdr/internal/service/cluster"
	"github.com/skillcdr/skillcdr/internal/service/pool"
	"github.com/skillcdr/skillcdr/internal/service/wire"
)

// clusterActive is how many uploads a service has out with a cluster at once.
const clusterActive = 64

type serveFlags struct {
	poolFlags
	nats            natsFlags
	key             keyFlag
	to              skillcdr.VetOptions
	listen          string
	queue           int
	tlsCert, tlsKey string
}

func serveCommand() *cobra.Command {
	f := serveFlags{to: skillcdr.VetOptions{Layout: delivery.ByDigest}, queue: service.DefaultLimits(1).Queue}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Scan and vet uploads over HTTP",
		Long: `serve answers POST /v1/scan and POST /v1/vet, and serves what it has delivered.
GET /v1/openapi.yaml describes every route.

Each route but /healthz and /readyz needs a bearer token: $SKILLCDR_TOKEN, or
else the one in $SKILLCDR_HOME/token, which is made on first start.`,
		Example: `  skillcdr serve
  curl -H "Authorization: Bearer $SKILLCDR_TOKEN" --data-binary @notes.zip http://127.0.0.1:8750/v1/vet`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.withPool(cmd, func(c *wire.Client, p *pool.Pool) error { return f.run(cmd, c, p) })
		},
	}
	f.register(cmd)
	f.nats.register(cmd)
	f.key.register(cmd)
	cmd.Flags().StringVarP(&f.to.Out, "out", "o", "", "deliver into `DIR` (default $SKILLCDR_HOME/deliveries)")
	registerTarget(cmd, &f.to)
	cmd.Flags().StringVar(&f.listen, "listen", "127.0.0.1:8750", "listen on `HOST:PORT`")
	cmd.Flags().Var((*countValue)(&f.queue), "queue", "answer 429 while `N` uploads are in hand")
	cmd.Flags().StringVar(&f.tlsCert, "tls-cert", "", "serve HTTPS with the certificate chain in `FILE`")
	cmd.Flags().StringVar(&f.tlsKey, "tls-key", "", "read the certificate's private key from `FILE`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, workers *wire.Client, p *pool.Pool) error {
	config := service.Config{
		Workers: workers, Target: f.to, Now: f.now, Limits: service.DefaultLimits(f.jobs),
		Ready: func() error { return nil }, WorkersLost: p.Lost, Log: logger(cmd),
	}
	config.Queue = f.queue
	if f.tlsCert != "" {
		pair, err := tls.LoadX509KeyPair(f.tlsCert, f.tlsKey)
		if err != nil {
			return fmt.Errorf("reading the certificate: %w", err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	// Listening comes first, so that a second start by mistake changes nothing.
	l, err := net.Listen("tcp", f.listen)
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }() // Serve has closed it, if it got that far
	if f.nats.url != "" {
		d, err := cluster.Dispatch(cmd.Context(), f.nats.options(cmd, workers))
		if err != nil {
			return err
		}
		defer func() { _ = d.Close() }() // it does not fail
		workers.Examiner, config.Ready, config.Active = d, d.Ready, max(config.Active, clusterActive)
	}

	return f.key.withRemoteVetter(workers, func(v *skillcdr.Vetter, c skillcdr.Config) error {
		config.Vetter, config.Key, config.State = v, c.Key.Public(), c.State
		token := "$SKILLCDR_TOKEN"
		if config.Token = strings.TrimSpace(os.Getenv(token[1:])); config.Token == "" {
			token = filepath.Join(c.State, "token")
			if config.Token, err = service.EnsureToken(token); err != nil {
				return err
			}
		}
		scheme := "https"
		if config.TLS == nil {
			if scheme = "http"; !l.Addr().(*net.TCPAddr).IP.IsLoopback() {
				config.Log.Warn("without --tls-cert the token crosses the network in the clear")
			}
		}
		config.Log.Info("listening", "address", scheme+"://"+l.Addr().String(), "token", token)
		return service.Serve(cmd.Context(), l, config)
	})
}
