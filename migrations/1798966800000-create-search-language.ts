import { ForwardMigration } from './forward-migration.js';

/** English stems, without the usual list of words to ignore: "not", "again" and "down" matter in a rationale. */
export class CreateSearchLanguage1798966800000 extends ForwardMigration {
  protected readonly sql = `
    create text search dictionary every_english_stem (template = snowball, language = english);
    create text search configuration every_english_word (copy = pg_catalog.english);
    alter text search configuration every_english_word
      alter mapping replace pg_catalog.english_stem with every_english_stem`;
}
