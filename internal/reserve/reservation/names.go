package reservation

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const lockRetry = 20 * time.Millisecond

// claim lets one create at a time use a name.
// Terraform starts a process for each provider alias, so the claim is also held, and handed on, through a file.
type claim struct {
	mutex sync.Mutex
	file  *flock.Flock
	purchaseNote
}

// purchaseNote covers the time before AWS lists a purchase.
type purchaseNote struct {
	// Run is the Terraform process. A note from another run may be of any age, so it is not believed.
	Run    int
	Bought *Reservation
	// Unsure is why the outcome of a purchase is not known.
	Unsure string
}

func (c *Client) claim(ctx context.Context, name string) (*claim, error) {
	stored, _ := c.names.LoadOrStore(name, &claim{})
	held := stored.(*claim)
	held.mutex.Lock()
	if c.LockFolder == "" {
		return held, nil
	}
	key := sha256.Sum256([]byte(c.Account + " " + c.Region + " " + name))
	err := held.lockFile(ctx, filepath.Join(c.LockFolder, fmt.Sprintf("%x", key[:12])))
	if ctx.Err() != nil {
		held.unlock()
		return nil, ctx.Err()
	}
	// A folder that cannot be written to must not stop a purchase. The look for a twin still follows it.
	if err != nil {
		tflog.Warn(ctx, "The name is locked in this process only: "+err.Error())
	}
	return held, nil
}

func (held *claim) lockFile(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	held.file = file
	// There is no note before the first purchase.
	text, _ := os.ReadFile(held.notePath())
	var note purchaseNote
	if json.Unmarshal(text, &note) == nil && note.Run == os.Getppid() {
		held.purchaseNote = note
	}
	return nil
}

func (held *claim) notePath() string { return held.file.Path() + ".json" }

func (held *claim) unlock() {
	defer held.mutex.Unlock()
	if held.file == nil {
		return
	}
	note := purchaseNote{Run: os.Getppid(), Unsure: held.Unsure}
	if held.Bought != nil {
		bought := *held.Bought
		// A user's tags stay out of the file.
		bought.Tags = map[string]string{TagName: bought.Name(), TagFill: bought.FillID()}
		note.Bought = &bought
	}
	// Without the note, the next process still has AWS's listing to go by.
	text, _ := json.Marshal(note)
	_ = os.WriteFile(held.notePath(), text, 0o600)
	_ = held.file.Unlock()
	held.file = nil
}

// checkFree refuses a name that a live reservation other than self has. It returns AWS's time.
func (c *Client) checkFree(ctx context.Context, held *claim, name, self string) (time.Time, error) {
	listing, err := c.named(ctx, name)
	if err != nil {
		return time.Time{}, err
	}
	holders := listing.All
	if held.Bought != nil && listing.Find(held.Bought.ID).State == Missing {
		holders = append(holders, *held.Bought)
	}
	for _, r := range holders {
		isSelf := r.ID == self || r.PurchaseID() == self
		if r.State.Live() && !isSelf {
			return time.Time{}, c.duplicate(ctx, r, holders)
		}
	}
	if held.Unsure != "" {
		return time.Time{}, &UnsureError{Name: name, Cause: errors.New(held.Unsure)}
	}
	return listing.At, nil
}

// duplicate sizes the purchase that has a name. holders are all the reservations with that name.
func (c *Client) duplicate(ctx context.Context, existing Reservation, holders []Reservation) *DuplicateError {
	if existing.FillID() == "" {
		return &DuplicateError{Existing: existing, InSlices: c.heldInSlices(ctx, existing)}
	}
	duplicate := &DuplicateError{Existing: existing}
	for _, r := range holders {
		if r.State.Live() && r.FillID() == existing.FillID() {
			duplicate.InFill += r.Size()
		}
	}
	return duplicate
}

// heldInSlices is only for a message, so a listing that fails counts as no slices.
func (c *Client) heldInSlices(ctx context.Context, source Reservation) int {
	listing, _ := c.list(ctx, filter("tag:"+TagSource, source.ID))
	whole := newListing(listing.At, append(listing.All, source)).Family(Ref{ID: source.ID})
	alone := Family{Reservation: source}
	return whole.Count() - alone.Count()
}

// checkName is checkFree for a caller that will not use the name yet.
func (c *Client) checkName(ctx context.Context, name, self string) (time.Time, error) {
	held, err := c.claim(ctx, name)
	if err != nil {
		return time.Time{}, err
	}
	defer held.unlock()
	return c.checkFree(ctx, held, name, self)
}

// release frees a name whose reservation this process has ended or renamed.
func (c *Client) release(ctx context.Context, r Reservation) {
	held, err := c.claim(ctx, r.Name())
	if err != nil {
		return
	}
	defer held.unlock()
	if held.Bought != nil && held.Bought.ID == r.ID {
		held.Bought = nil
	}
}

// rename also makes an imported slice a reservation of its own.
func (c *Client) rename(ctx context.Context, r Reservation, name string) (map[string]string, error) {
	c.release(ctx, r)
	held, err := c.claim(ctx, name)
	if err != nil {
		return nil, err
	}
	defer held.unlock()
	if _, err := c.checkFree(ctx, held, name, r.ID); err != nil {
		return nil, err
	}
	var sliceTags []string
	if r.Tags[TagSource] != "" {
		sliceTags = []string{TagSource, TagSlice, TagReshaped}
	}
	r.Tags, err = c.edit(ctx, r, map[string]string{TagName: name}, sliceTags...)
	if err == nil {
		held.Bought = &r
	}
	return r.Tags, err
}

// asRenameRefusal rewords a duplicate, whose usual advice to import makes no sense for what is in the state.
func asRenameRefusal(err error, id string) error {
	duplicate, taken := errors.AsType[*DuplicateError](err)
	if !taken {
		return err
	}
	return Problemf("name", "A live reservation has this name",
		"%v, so %s was not changed.\n\nChoose another name, or free this one in an apply of its own first.", duplicate, id)
}
