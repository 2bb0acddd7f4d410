package web

import (
	"crypto/subtle"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"goshawk/internal/loopback"
)

// policy admits the server's own scripts and styles, and forbids every way of turning a string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func guard(next http.Handler) http.Handler {
	local := loopback.Only(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		local.ServeHTTP(w, r)
	})
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (s *Server) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !same(r.Header.Get("Authorization"), "Bearer "+s.token) {
			writeJSON(w, http.StatusUnauthorized, failure{"This page belongs to an earlier launch. Open the link that goshawk ui printed."})
			return
		}
		next.ServeHTTP(w, r)
	})
}

var page = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "static/page.html")) })

// servePage hands the token to a browser that came by a launch link. The page keeps it for its own origin.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	var data struct {
		Admitted    bool
		Token, Root string
	}
	name := "goshawk-" + (&url.URL{Host: r.Host}).Port()
	if given := strings.TrimSpace(r.URL.Query().Get("token")); same(given, s.token) || same(given, s.ticket) && !s.ticketUsed.Swap(true) {
		data.Admitted, data.Token = true, s.token
		http.SetCookie(w, &http.Cookie{Name: name, Value: s.pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	} else if cookie, err := r.Cookie(name); err == nil {
		data.Admitted = same(cookie.Value, s.pass)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if data.Admitted {
		data.Root = s.root
	} else {
		w.WriteHeader(http.StatusUnauthorized)
	}
	_ = page().Execute(w, data) // only a browser that has left can fail this
}
