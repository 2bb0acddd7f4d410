package encoder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// A download is given up after this long without a byte.
const downloadPatience = 2 * time.Minute

var errSilent = errors.New("the server stopped sending")

// download completes the file at a path, trying again for as long as each try gains something.
func download(ctx context.Context, address, path string, want File, progress func(File, int64)) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	t := &transfer{file: file, want: want, progress: progress}
	t.have, err = file.Seek(0, io.SeekEnd)
	for err == nil && t.have < want.Size {
		before := t.have
		if err = t.resume(ctx, address); t.have > before && ctx.Err() == nil {
			err = nil
		}
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%s was not downloaded: %w; run this again to go on, or pass --from with a folder that holds the model", want.Name, err)
	}
	if err := want.check(path); err != nil {
		return errors.Join(fmt.Errorf("%w, so it was discarded", err), os.Remove(path))
	}
	return nil
}

type transfer struct {
	file     *os.File
	want     File
	have     int64
	progress func(File, int64)
	silence  *time.Timer
}

// resume asks for the rest of the file. It returns nil only if all of it came.
func (t *transfer) resume(ctx context.Context, address string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t.silence = time.AfterFunc(downloadPatience, func() { cancel(errSilent) })
	defer t.silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if t.have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", t.have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the server ignores ranges
		if _, err := io.CopyN(io.Discard, response.Body, t.have); err != nil {
			return err
		}
	default:
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	_, err = io.CopyN(t, response.Body, t.want.Size-t.have)
	return err
}

func (t *transfer) Write(data []byte) (int, error) {
	n, err := t.file.Write(data)
	t.have += int64(n)
	t.silence.Reset(downloadPatience)
	t.progress(t.want, t.have)
	return n, err
}
