package install

import (
	"reflect"
	"testing"

	"goshawk/internal/damagetest"
)

func TestADamagedRecordChangesNoSettings(t *testing.T) {
	s := newSandbox(t)
	const own = "{ \"mcpServers\": {   },\n\t\"theme\": 1 }"
	s.write(".tabnine/mcp_servers.json", own)
	s.install("tabnine")
	clean, err := loadRecord(s.Machine)
	s.must(err)
	damagetest.Each(t, s.recordFile(), 500, func(what string, _ []byte) {
		plan, err := NewPlan(s.Machine)
		if err == nil && !reflect.DeepEqual(plan.stored, clean) {
			t.Errorf("%s is taken for another record", what)
		} else if err != nil {
			s.wantText(err.Error(), s.recordFile(), "delete it")
		}
	})
	if s.uninstall("tabnine"); s.read(".tabnine/mcp_servers.json") != own {
		t.Error("the sound record does not restore the settings")
	}
}
