package tools

import (
	"errors"
	"fmt"
	"os"

	"goshawk/internal/encoder"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

// Whose key a call spends.
const (
	noKey      = "none"
	callersKey = "caller"
	serversKey = "server"
)

// isShared reports whether the caller may be someone other than the process's owner.
func (c *Call) isShared() bool { return c.host.Scope.Access == project.GivenFolders }

func (c *Call) custodyOf(endpoint settings.Endpoint) string {
	switch {
	case endpoint.APIBase == "" || endpoint.KeyVariable == "":
		return noKey
	case c.isShared():
		return serversKey
	}
	return callersKey
}

func (c *Call) launch() encoder.Launch {
	config := c.host.Settings
	return encoder.Launch{Program: config.Encoders.Program, Weights: encoder.Default().Path(config.DataDir),
		Threads: config.Encoders.Threads, Timeout: config.Models.Server().Timeout}
}

// ownEncoder returns the encoder of the local index. If that cannot run, it says what to do.
func (c *Call) ownEncoder() (_ *encoder.Encoder, unready error) {
	config := c.host.Settings
	if config.Encoders.Own.APIBase != "" {
		return encoderAt(config.Encoders.Own, config.Models)
	}
	pinned, launch := encoder.Default(), c.launch()
	_, unready = launch.Find()
	if !pinned.IsInstalled(config.DataDir) {
		unready = errors.New("there is no encoder; run `goshawk fetch-model`, then `goshawk embed`")
	}
	return c.host.runner.Encoder(pinned, launch), unready
}

func encoderAt(endpoint settings.Endpoint, gateway settings.Models) (_ *encoder.Encoder, unready error) {
	gateway.APIBase, gateway.KeyVariable = endpoint.APIBase, endpoint.KeyVariable
	if endpoint.KeyVariable != "" && os.Getenv(endpoint.KeyVariable) == "" {
		unready = fmt.Errorf("the variable %s holds no key; set it where Goshawk runs", endpoint.KeyVariable)
	}
	e := encoder.AtEndpoint(gateway.Server(), endpoint.Model)
	e.QueryPrefix, e.CodePrefix = endpoint.QueryPrefix, endpoint.CodePrefix
	return e, unready
}

// escalation is a hosted encoder that this call may use.
type escalation struct {
	*encoder.Encoder
	// queryOnly is set if it gets questions and no code.
	queryOnly bool
	// identity is what a measurement holds for.
	identity, custody string
}

// escalation reads the settings anew, so that an operator's change holds from the next request.
func (c *Call) escalation() (*escalation, error) {
	config, err := settings.Load("")
	if err != nil {
		return nil, err
	}
	hosted := config.Encoders.Escalation
	switch {
	case config.Encoders.EscalationMode == "off":
		return nil, errors.New("escalation is off; set escalation_mode to query or index")
	case hosted.APIBase == "":
		return nil, errors.New("escalation has no encoder; set escalation_api_base")
	case c.isShared() && !config.Encoders.EscalatesForCallers:
		return nil, errors.New("this server is shared, and spends its key for callers only if its operator sets escalation_for_callers")
	}
	e, err := encoderAt(hosted, config.Models)
	e.Hosted = true
	return &escalation{Encoder: e, queryOnly: config.Encoders.EscalationMode == "query",
		identity: hosted.APIBase + " " + hosted.Model, custody: c.custodyOf(hosted)}, err
}
