package model

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"
)

// Network finds and dials addresses. Tests put their own in the place of the system's.
type Network interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

type system struct {
	net.Resolver
	net.Dialer
}

func newHTTPClient(o Options) *http.Client {
	network := o.Network
	if network == nil {
		network = &system{}
	}
	transport := &http.Transport{DialContext: loopbackOnly{network}.dial, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 8}
	if o.AllowRemote {
		transport.DialContext, transport.Proxy = network.DialContext, http.ProxyFromEnvironment
	}
	// A redirect would send code, and the key, to a place that the user did not name.
	refuse := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: refuse}
}

type loopbackOnly struct{ Network }

// dial connects to the very address that it checked, so a name cannot change its meaning in between.
func (l loopbackOnly) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := l.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("%s is %w", host, ErrRemote)
	for _, ip := range addresses {
		if ip = ip.Unmap(); ip.IsLoopback() {
			var connection net.Conn
			if connection, err = l.DialContext(ctx, network, net.JoinHostPort(ip.String(), port)); err == nil {
				return connection, nil
			}
		}
	}
	return nil, err
}
