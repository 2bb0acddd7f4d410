package link

import (
	"regexp"
	"strings"
	"sync"
)

// Django's settings object is a library's, but its attributes are the variables of one of the project's modules.
const (
	djangoConf     = "django.conf"
	djangoSettings = djangoConf + ".settings"
)

// djangoMember follows django.conf to its settings, and those to the project's.
func djangoMember(r *resolver, from *unit, v value, name word, as role) value {
	if v.form != foreign {
		return none
	}
	switch holder := r.words[v.id].text; {
	case holder == djangoConf && name.text == "settings":
		return r.foreignNamed(from.policy.word(djangoSettings), isPath)
	case holder == djangoSettings && name.text == strings.ToUpper(name.text):
		if module := djangoSettingsModule(r, from); module.form == wholeFile {
			return r.fileMember(r.unit(module.file), name, as)
		}
	}
	return none
}

var settingsDefault = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^#\n]*["']DJANGO_SETTINGS_MODULE["']\s*(?:,|\]\s*=)\s*["']([\w.]+)["']`)
})

// djangoSettingsModule returns the one module that is named by the manage.py above a file, or else by the project's only one.
func djangoSettingsModule(r *resolver, u *unit) value {
	const script = "manage.py"
	return shared(r, "django settings", u.folder, func(r *resolver) value {
		site, isAbove := r.nearestAbove(u.folder, script)
		if !isAbove {
			scripts := r.inSightOf(u.folder, r.filesNamed(script))
			if len(scripts) != 1 || !strings.HasPrefix(r.path(scripts[0]), site+"/") && site != "" {
				return none
			}
			site = folderOf(r.path(scripts[0]))
		}
		named := settingsDefault().FindAllSubmatch(r.text(join(site, script)), 2)
		if len(named) != 1 {
			return none
		}
		return pythonAbsolute(r, site, string(named[0][1]))
	})
}
