// Perimeter stands in for an intercepting proxy in deploy/check. Whichever host
// a client asks for, it answers from a folder, with a certificate for example.com
// that it writes to a file. It contacts nothing.
//
//	perimeter FOLDER CERTIFICATE
package main

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: perimeter FOLDER CERTIFICATE")
	}
	site := httptest.NewTLSServer(http.FileServer(http.Dir(os.Args[1])))
	proxy, err := net.Listen("tcp", ":8080")
	if err == nil {
		err = os.WriteFile(os.Args[2], pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o644)
	}
	if err == nil {
		err = http.Serve(proxy, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if err := tunnel(w, site.Listener.Addr().String()); err != nil {
				log.Print(err)
			}
		}))
	}
	log.Fatal(err)
}

func tunnel(w http.ResponseWriter, address string) error {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }()
	site, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer func() { _ = site.Close() }()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(client, site) }() // the client reports what it misses
	_, err = io.Copy(site, client)
	return err
}
