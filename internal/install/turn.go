package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// TakeTurn makes installs wait for each other, as they share a record. Locking the home folder itself
// leaves no file behind. Where a folder cannot be locked, as on Windows and NFS, a temporary file stands for it.
func (m Machine) TakeTurn(ctx context.Context) (release func(), err error) {
	const patience, retry = 30 * time.Second, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	turns := []*flock.Flock{
		flock.New(m.Home, flock.SetFlag(os.O_RDONLY)),
		flock.New(filepath.Join(os.TempDir(), "goshawk-install-"+sum(m.Home)[:16]+".lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR)),
	}
	if m.OS == "windows" {
		turns = turns[1:]
	}
	for _, turn := range turns {
		if _, err = turn.TryLockContext(ctx, retry); err == nil {
			return func() { _ = turn.Close() }, nil
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("nothing was changed, as another install is still at work; try again")
	}
	return nil, fmt.Errorf("nothing was changed, as other installs cannot be locked out: %w", err)
}
