import { at } from '../base/lists.ts';

/** A smooth function's value at a point. It writes the gradient there into `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

const REMEMBERED_STEPS = 10;
const MOST_STEPS = 500;
const MOST_HALVINGS = 40;
const SUFFICIENT_DECREASE = 1e-4;

interface Step {
  moved: Float64Array;
  turned: Float64Array;
  curvature: number;
}

/**
 * The minimum of a convex function by L-BFGS (Nocedal and Wright, Numerical Optimization, chapter 7), from
 * zero until the gradient's length is below `tolerance`. It yields after each step, so that a caller can
 * attend to other things.
 */
export function* minimize(
  objective: Objective,
  size: number,
  tolerance: number,
): Generator<void, Float64Array> {
  let [point, gradient] = [new Float64Array(size), new Float64Array(size)];
  let value = objective(point, gradient);
  const steps: Step[] = [];
  for (let taken = 0; taken < MOST_STEPS && Math.sqrt(dot(gradient, gradient)) > tolerance; taken++) {
    const uphill = newtonLike(gradient, steps);
    const slope = dot(gradient, uphill);
    const [next, nextGradient] = [new Float64Array(size), new Float64Array(size)];
    let nextValue = Infinity;
    for (
      let length = 2, halvings = 0;
      !(nextValue <= value - SUFFICIENT_DECREASE * length * slope);
      halvings++
    ) {
      // What is left to gain is below the rounding error.
      if (halvings === MOST_HALVINGS) return point;
      length /= 2;
      next.set(point);
      nextValue = objective(addScaled(next, uphill, -length), nextGradient);
    }
    const moved = addScaled(next.slice(), point, -1);
    const turned = addScaled(nextGradient.slice(), gradient, -1);
    const curvature = dot(moved, turned);
    if (curvature <= 0) return next;
    if (steps.push({ moved, turned, curvature }) > REMEMBERED_STEPS) steps.shift();
    [point, gradient, value] = [next, nextGradient, nextValue];
    yield;
  }
  return point;
}

/** The gradient times the inverse Hessian that the remembered steps suggest: the two-loop recursion. */
function newtonLike(gradient: Float64Array, steps: readonly Step[]): Float64Array {
  const direction = gradient.slice();
  const shares = steps.toReversed().map(({ moved, turned, curvature }) => {
    const share = dot(moved, direction) / curvature;
    addScaled(direction, turned, -share);
    return share;
  });
  const last = steps.at(-1);
  const scale = last
    ? last.curvature / dot(last.turned, last.turned)
    : 1 / Math.sqrt(dot(gradient, gradient));
  addScaled(direction, direction, scale - 1);
  steps.forEach(({ moved, turned, curvature }, index) => {
    addScaled(direction, moved, at(shares, steps.length - 1 - index) - dot(turned, direction) / curvature);
  });
  return direction;
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] ?? 0) * (b[index] ?? 0);
  return total;
}

function addScaled<T extends Float64Array>(target: T, addend: Float64Array, factor: number): T {
  for (let index = 0; index < target.length; index++) {
    target[index] = (target[index] ?? 0) + factor * (addend[index] ?? 0);
  }
  return target;
}
