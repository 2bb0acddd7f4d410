package bucket

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
	"github.com/aws/smithy-go/aws-http-auth/sigv4"
)

// S3 is a bucket in an S3-compatible service. It uses the key that it is given, and looks for no other.
type S3 struct {
	address *url.URL
	region  string
	key     credentials.Credentials
	client  *http.Client
}

// NewS3 takes the bucket's own address, such as https://host/bucket?region=eu-west-1.
func NewS3(address, keyID, secret string) (*S3, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil || keyID == "" || secret == "" {
		return nil, errors.New("an S3 bucket needs an address such as https://host/bucket, team_bucket_key and team_bucket_secret")
	}
	region := cmp.Or(parsed.Query().Get("region"), "us-east-1")
	parsed.RawQuery, parsed.Path = "", cmp.Or(parsed.Path, "/")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.ResponseHeaderTimeout, transport.DisableCompression = 32, time.Minute, true
	return &S3{parsed, region, credentials.Credentials{AccessKeyID: keyID, SecretAccessKey: secret}, &http.Client{Transport: transport}}, nil
}

// Put implements Bucket.
func (s *S3) Put(ctx context.Context, key string, content io.ReadSeeker) error {
	return closed(s.do(ctx, http.MethodPut, key, content))
}

// Get implements Bucket.
func (s *S3) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	return s.do(ctx, http.MethodGet, key, nil)
}

// Delete implements Bucket.
func (s *S3) Delete(ctx context.Context, key string) error {
	if err := closed(s.do(ctx, http.MethodDelete, key, nil)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Check implements Bucket.
func (s *S3) Check(ctx context.Context) error { return closed(s.do(ctx, http.MethodHead, "", nil)) }

func closed(body io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	return body.Close()
}

func (s *S3) do(ctx context.Context, method, key string, content io.ReadSeeker) (io.ReadCloser, error) {
	request, err := s.signed(ctx, method, key, content)
	if err != nil {
		return nil, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return nil, &fs.PathError{Op: method, Path: request.URL.String(), Err: fs.ErrNotExist}
	}
	complaint, _ := io.ReadAll(io.LimitReader(response.Body, 300))
	return nil, fmt.Errorf("%s %s: %s %s", method, request.URL, response.Status, complaint)
}

func (s *S3) signed(ctx context.Context, method, key string, content io.ReadSeeker) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.address.JoinPath(key).String(), nil)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	if content != nil {
		_, rewound := content.Seek(0, io.SeekStart)
		request.ContentLength, err = io.Copy(sum, content)
		_, again := content.Seek(0, io.SeekStart)
		if err := errors.Join(rewound, err, again); err != nil {
			return nil, err
		}
		request.Body = io.NopCloser(content)
	}
	request.Header.Set("X-Amz-Content-Sha256", hex.EncodeToString(sum.Sum(nil)))
	return request, sigv4.New().SignRequest(&sigv4.SignRequestInput{
		Request: request, PayloadHash: sum.Sum(nil), Credentials: s.key, Service: "s3", Region: s.region,
	})
}
