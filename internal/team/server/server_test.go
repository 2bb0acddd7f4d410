package server

import (
	"strings"
	"testing"

	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

func TestSigningKeysDoNotComeUnencrypted(t *testing.T) {
	backend := &Backend{config: settings.Team{Issuer: "http://provider.invalid", ClientID: "goshawk"}}
	if _, err := New(backend, nil, tools.Profile{}, "", ""); err == nil || !strings.Contains(err.Error(), "team_oidc_issuer") {
		t.Errorf("the server starts with %v", err)
	}
}
