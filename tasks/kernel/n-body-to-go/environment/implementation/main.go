package main

import (
	"encoding/json"
	"errors"
)

func main() {
	serve(entry)
}

// entry is where advance in ../original/n_body.py is to be ported.
func entry(args []json.RawMessage) (any, error) {
	return nil, errors.New("NotImplementedError: not ported yet")
}
