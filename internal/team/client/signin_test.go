package client

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"goshawk/internal/team/wire"
)

func TestNoTokenGoesToAProviderUnencrypted(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer":"http://%s","device_authorization_endpoint":"http://%[1]s/device","token_endpoint":"http://provider.invalid/token"}`, r.Host)
	}))
	defer provider.Close()
	// Starting the flow would only store the token endpoint, so nothing but the mock is dialled.
	if _, err := startDeviceFlow(t.Context(), wire.SignIn{Issuer: provider.URL}); err == nil || !strings.Contains(err.Error(), "plain http") {
		t.Errorf("the flow starts with %v", err)
	}
}
