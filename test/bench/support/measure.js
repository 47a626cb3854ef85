export function median(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * A row is `{ unit, target, lowerIsBetter?, prepare(context) }`. `prepare` gives `{ ours, peers }`: a function that
 * takes one sample of Testimony, and one for each setting of the peer, by label. The peer's best setting counts.
 * The context has `record`, `dataDir`, `quick`, `seconds` (the length of a sample) and `defer(cleanUp)`.
 */
export async function measure({ unit, target, lowerIsBetter = false, prepare }, context) {
  const { ours, peers } = await prepare(context);
  const sides = [['Testimony', ours], ...Object.entries(peers)].map(([label, sample]) => ({
    label,
    sample,
    samples: [],
  }));
  for (const { sample } of sides) await sample();
  for (let round = 0; round < context.rounds; round++) {
    // Each round starts with another side, so that none always inherits the same one's leftover work.
    for (let turn = 0; turn < sides.length; turn++) {
      const side = sides[(round + turn) % sides.length];
      side.samples.push(await side.sample());
    }
  }
  const [us, ...others] = sides.map(({ label, samples }) => ({ label, median: median(samples) }));
  const ratioTo = (peer) => (lowerIsBetter ? peer.median / us.median : us.median / peer.median);
  const [best] = others.toSorted((a, b) => ratioTo(a) - ratioTo(b));
  const samples = Object.fromEntries(sides.map((side) => [side.label, side.samples]));
  return { unit, ours: us.median, peer: best.median, beside: best.label, ratio: ratioTo(best), target, samples };
}
