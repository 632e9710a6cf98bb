package main

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
)

// cluster measures POST /v1/vet with a NATS server in this process and one worker.
func (b bench) cluster() error {
	archives, err := b.archives()
	if err != nil {
		return err
	}
	queue, err := nats.NewServer(&nats.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: filepath.Join(b.dir, "nats"), NoSigs: true})
	if err != nil {
		return err
	}
	queue.Start()
	defer queue.Shutdown()
	if !queue.ReadyForConnections(time.Minute) {
		return errors.New("NATS did not start")
	}
	worker := b.command("worker", "worker", "--nats", queue.ClientURL())
	if err := worker.Start(); err != nil {
		return err
	}
	_, err = b.sustain("vet", archives, "--nats", queue.ClientURL())
	return errors.Join(err, worker.Process.Signal(os.Interrupt), worker.Wait())
}
