// Package loopback keeps plain HTTP on this machine.
package loopback

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// Is reports whether a host name or address, without a port, means this machine.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// OrEncrypted refuses an address unless it is https, or http on this machine.
func OrEncrypted(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "https" && (parsed.Scheme != "http" || !Is(parsed.Hostname())) {
		return fmt.Errorf("%q must be an address such as https://goshawk.example.com; plain http is only for this machine", address)
	}
	return nil
}

// Only keeps web pages out: a rebound DNS name shows in Host, and any other site in Origin.
func Only(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch {
		case !Is((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "the Host header must name this machine", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Serve answers requests on the listener until the context ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
