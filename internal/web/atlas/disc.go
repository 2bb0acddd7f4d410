package atlas

import "math"

// ball is a body's place and reach.
type ball struct{ x, y, z, r float64 }

// goldenAngle spreads points evenly over a disc, as in a sunflower.
const goldenAngle = 2.399963229728653

// scatter places balls of some areas in a thick disc of about radius 1.
// Sizes must come largest first; that one lies in the middle. The result depends on the sizes alone.
func scatter(sizes []float64) []ball {
	const (
		// Balls past the first few are small, and the spiral alone keeps them apart.
		obstacles = 48
		spacing   = 1.05
		// A disc is faint at its rim, so rims may overlap.
		swell = 1.35
	)
	balls := make([]ball, len(sizes))
	area, turn, reach := 0.0, 0.0, 0.0
	for i, size := range sizes {
		b := ball{r: math.Sqrt(size)}
		for {
			distance := spacing * math.Sqrt(area)
			b.x, b.z = distance*math.Cos(turn), distance*math.Sin(turn)
			turn += goldenAngle
			if !b.touches(balls[max(0, i-obstacles):i]) && !b.touches(balls[:min(i, obstacles)]) {
				break
			}
			area += max(size/40, area/800)
		}
		area += size
		// Height follows no pattern that the eye could find, and is greatest for the small.
		b.y = 0.26 * math.Sin(float64(i)*float64(i)*1.7) * (math.Hypot(b.x, b.z) - b.r/2) * min(float64(i), 1)
		balls[i], reach = b, max(reach, b.distanceTo(ball{})+b.r)
	}
	for i, b := range balls {
		balls[i] = ball{b.x / reach, b.y / reach, b.z / reach, min(swell*b.r/reach, 1)}
	}
	return balls
}

func (b ball) distanceTo(o ball) float64 {
	return math.Sqrt((b.x-o.x)*(b.x-o.x) + (b.y-o.y)*(b.y-o.y) + (b.z-o.z)*(b.z-o.z))
}

func (b ball) touches(others []ball) bool {
	for _, o := range others {
		if dx, dz, gap := b.x-o.x, b.z-o.z, b.r+o.r; dx*dx+dz*dz < gap*gap {
			return true
		}
	}
	return false
}

// holds returns an inner ball in the outer one's space. Each disc is tilted in its own way.
func (b ball) holds(inner ball, tilt float64) ball {
	sin, cos := math.Sincos(tilt)
	x, y := inner.x*cos-inner.y*sin, inner.x*sin+inner.y*cos
	sin, cos = math.Sincos(tilt * 17)
	x, z := x*cos-inner.z*sin, x*sin+inner.z*cos
	return ball{b.x + x*b.r, b.y + y*b.r, b.z + z*b.r, inner.r * b.r}
}
