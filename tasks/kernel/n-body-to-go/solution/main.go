package main

import (
	"encoding/json"
	"errors"
	"fmt"
)

func main() {
	serve(entry)
}

func entry(args []json.RawMessage) (any, error) {
	var (
		rows                [][]float64
		stepSize, softening float64
		steps               int
	)
	for index, target := range []any{&rows, &stepSize, &steps, &softening} {
		if err := json.Unmarshal(args[index], target); err != nil {
			return nil, err
		}
	}
	if err := check(rows, steps, softening); err != nil {
		return nil, err
	}

	bodies := make([]body, len(rows))
	for index, row := range rows {
		bodies[index] = body{row[0], vector{row[1], row[2], row[3]}, vector{row[4], row[5], row[6]}}
	}
	if err := advance(bodies, stepSize, steps, softening); err != nil {
		return nil, err
	}

	states := make([][6]float64, len(bodies))
	for index, b := range bodies {
		states[index] = [6]float64{b.position.x, b.position.y, b.position.z, b.velocity.x, b.velocity.y, b.velocity.z}
	}
	return states, nil
}

func check(rows [][]float64, steps int, softening float64) error {
	if steps < 0 {
		return errors.New("ValueError: steps must not be negative")
	}
	if softening < 0 {
		return errors.New("ValueError: softening must not be negative")
	}
	for index, row := range rows {
		if len(row) != 7 {
			return fmt.Errorf("ValueError: body %d has %d numbers, not 7", index, len(row))
		}
		if row[0] < 0 {
			return fmt.Errorf("ValueError: body %d has a negative mass", index)
		}
	}
	return nil
}
