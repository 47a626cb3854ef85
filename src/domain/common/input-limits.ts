const KB = 1024;
const MB = 1024 * KB;

export const DEFAULT_INPUT_LIMITS = {
  documentBytes: 50 * MB,
  unpackedBytes: 500 * MB,
  videoBytes: 2048 * MB,
  videoSeconds: 7_200,
  videoFrames: 3_000,
  transcriptBytes: 250 * MB,
  casesPerFile: 10_000,
  stepsPerCase: 1_000,
  testsPerSuite: 10_000,
  screenshotBytes: 25 * MB,
  screenshotSide: 8_192,
  requestBytes: 2 * MB,
  queryDepth: 15,
  queryCost: 1_000_000,
  listPage: 500,
  logPage: 10_000,
  seriesBuckets: 1_000,
  payloadBytes: 256 * KB,
  subscriptionsPerConnection: 100,
};

export type InputLimits = Readonly<typeof DEFAULT_INPUT_LIMITS>;
