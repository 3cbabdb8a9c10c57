package main

import (
	"fmt"
	"math"
)

type vector struct{ x, y, z float64 }

func (v vector) addScaled(other vector, factor float64) vector {
	return vector{v.x + other.x*factor, v.y + other.y*factor, v.z + other.z*factor}
}

type body struct {
	mass               float64
	position, velocity vector
}

// advance takes leapfrog steps in place. Only the bodies that have mass are visited as sources.
func advance(bodies []body, stepSize float64, steps int, softening float64) error {
	var sources []int
	for index, b := range bodies {
		if b.mass != 0 {
			sources = append(sources, index)
		}
	}

	for range steps {
		drift(bodies, stepSize/2)
		for index := range bodies {
			pull, err := acceleration(bodies, index, sources, softening)
			if err != nil {
				return err
			}
			bodies[index].velocity = bodies[index].velocity.addScaled(pull, stepSize)
		}
		drift(bodies, stepSize/2)
	}
	return nil
}

func drift(bodies []body, time float64) {
	for index := range bodies {
		b := &bodies[index]
		b.position = b.position.addScaled(b.velocity, time)
	}
}

func acceleration(bodies []body, index int, sources []int, softening float64) (vector, error) {
	var total vector
	for _, other := range sources {
		if other == index {
			continue
		}
		offset := bodies[other].position.addScaled(bodies[index].position, -1)
		squared := offset.x*offset.x + offset.y*offset.y + offset.z*offset.z + softening*softening
		if squared == 0 {
			return total, fmt.Errorf("ZeroDivisionError: body %d collides with body %d", index, other)
		}
		total = total.addScaled(offset, bodies[other].mass/(squared*math.Sqrt(squared)))
	}
	return total, nil
}
