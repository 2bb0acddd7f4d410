package settings

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
)

// defaultPlaces follows each system's convention for a program's folders.
func defaultPlaces() (cacheDir, dataDir, configFile string) {
	home := Home()
	cache, data, config := ".cache", ".local/share", ".config"
	variables := [...]string{"XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"}
	switch runtime.GOOS {
	case "darwin":
		cache, data, config = "Library/Caches", "Library/Application Support", "Library/Application Support"
	case "windows":
		cache, data, config = "AppData/Local", "AppData/Roaming", "AppData/Roaming"
		variables = [...]string{"LOCALAPPDATA", "APPDATA", "APPDATA"}
	}
	place := func(variable, inHome string) string {
		if base := os.Getenv(variable); filepath.IsAbs(base) {
			return filepath.Join(base, "goshawk")
		}
		return filepath.Join(home, inHome, "goshawk")
	}
	return place(variables[0], cache), place(variables[1], data), filepath.Join(place(variables[2], config), FileName)
}

// Home returns the user's home folder. It also works for MCP clients that start their servers with an empty environment.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		return home
	}
	if account, err := user.Current(); err == nil && filepath.IsAbs(account.HomeDir) {
		return account.HomeDir
	}
	return filepath.Join(os.TempDir(), fmt.Sprint("goshawk-", os.Getuid()))
}

// ExpandHome replaces a leading "~", for paths that have passed through no shell.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		return Home() + rest
	}
	return path
}
