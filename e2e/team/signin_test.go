//go:build linux && integration

package team

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"goshawk/internal/team/wire"
)

func startProvider(t *testing.T) (issuer string) {
	home := t.TempDir()
	provider := start(t, machine{env: []string{"HOME=" + home}}.command(".", program(t, "node"), "provider.mjs"))
	for !strings.HasPrefix(issuer, "http") {
		line, err := provider.out.ReadString('\n')
		check(t, err)
		issuer = strings.TrimSpace(line)
	}
	return issuer
}

// approve does what a person does in a browser: it submits the provider's forms until there are no more.
func approve(t *testing.T, link, name string) {
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	form, field := regexp.MustCompile(`(?s)<form[^>]*action="([^"]+)".*?</form>`), regexp.MustCompile(`name="([^"]+)" value="([^"]*)"`)
	response, err := browser.Get(link)
	for range 8 {
		check(t, err)
		page, _ := io.ReadAll(response.Body)
		check(t, response.Body.Close())
		found := form.FindStringSubmatch(string(page))
		if found == nil {
			want(t, string(page), "Success")
			return
		}
		values := url.Values{"login": {name}, "password": {"any"}}
		for _, hidden := range field.FindAllStringSubmatch(found[0], -1) {
			values.Set(hidden[1], html.UnescapeString(hidden[2]))
		}
		action, _ := response.Request.URL.Parse(html.UnescapeString(found[1]))
		response, err = browser.PostForm(action.String(), values)
	}
	t.Fatal("the provider's forms have no end")
}

func TestDeviceFlow(t *testing.T) {
	t.Parallel()
	issuer := startProvider(t)
	tm := newTeam(t, append(scaledOut(t, nil), "team_oidc_issuer="+issuer, "team_oidc_client_id=goshawk")...)

	t.Run("tools", func(t *testing.T) {
		t.Parallel()
		alice := newPerson(newMachine(t), "shop")
		alice.commit("Start", module("shop", 2)...)
		agent := alice.agent("--remote", tm.url)
		want(t, agent.ask("setup_workspace", nil), "not signed in", "call login")
		step := decode[map[string]any](t, agent.ask("login", object{"format": "json"}))
		want(t, agent.ask("confirm_login", object{"userConfirmed": true, "timeout": 1}), "pending", step["userCode"].(string))
		approve(t, step["loginUrl"].(string), "alice")
		want(t, agent.ask("confirm_login", object{"userConfirmed": true}), "signed in as alice")
		want(t, agent.ask("setup_workspace", nil), "is ready")
		for range 2 {
			time.Sleep(5 * time.Second) // the provider's token expires, and its refresh token rotates
			want(t, agent.ask("context_search", object{"query": "Step1"}), "step1.go")
		}
		tm.run("team", "disable", "alice")
		want(t, agent.ask("locate", object{"query": "Step1"}), "sign in again")
	})

	t.Run("command", func(t *testing.T) {
		t.Parallel()
		bob := newMachine(t)
		login := start(t, bob.command(bob.dir, binary, "login", "--remote", tm.url))
		eventually(t, "the link is shown", func() bool { return strings.Contains(login.log(), "approve the code") })
		approve(t, strings.Fields(login.log())[1], "bob")
		out, _ := io.ReadAll(login.out)
		want(t, string(out), "signed in as bob")
	})

	// A plain MCP client follows the metadata to the provider, and asks for a token that is meant for this server.
	metadata := decode[struct {
		Resource string
		Servers  []string `json:"authorization_servers"`
	}](t, tm.expect(http.StatusOK, "GET", "/.well-known/oauth-protected-resource/mcp", "", nil))
	for resource, status := range map[string]int{metadata.Resource: http.StatusOK, "https://other.example/mcp": http.StatusUnauthorized} {
		t.Run("plain", func(t *testing.T) {
			t.Parallel()
			config := oauth2.Config{ClientID: "other-app", Scopes: []string{"openid", "tools"},
				Endpoint: oauth2.Endpoint{DeviceAuthURL: metadata.Servers[0] + "/device/auth", TokenURL: metadata.Servers[0] + "/token", AuthStyle: oauth2.AuthStyleInParams}}
			device, err := config.DeviceAuth(t.Context(), oauth2.SetAuthURLParam("resource", resource))
			check(t, err)
			approve(t, device.VerificationURIComplete, "carol")
			device.Interval = 1
			token, err := config.DeviceAccessToken(t.Context(), device)
			check(t, err)
			own := &team{machine: machine{t: t}, url: tm.url}
			own.expect(status, "POST", "/mcp", token.AccessToken, object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
			own.expect(http.StatusUnauthorized, "GET", wire.API+"/me", token.Extra("id_token").(string), nil)
			own.expect(http.StatusUnauthorized, "GET", wire.API+"/me", token.AccessToken[:len(token.AccessToken)-8]+"AAAAAAAA", nil)
		})
	}
}
