import { csv } from './read.js';

/** A sheet of one case, with its steps in one cell and its results in another. */
export const inCells = (steps, results = '') =>
  csv([
    ['Title', 'Steps', 'Expected'],
    ['A', steps, results],
  ]);
