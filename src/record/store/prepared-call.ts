import type pg from 'pg';

/**
 * Runs a statement that the session has prepared, and gives each row's fields as text. The driver's own query would also
 * ask for a description of the rows and build parsers from it, which is a tenth of the time of a lone append.
 * The driver calls the `handle` methods, as it does those of its cursors.
 */
export class PreparedCall implements pg.Submittable {
  /** Set by the driver. */
  callback!: (error: Error | null, rows?: string[][]) => void;
  private readonly rows: string[][] = [];

  constructor(
    private readonly statement: string,
    private readonly values: string[],
  ) {}

  submit(connection: pg.Connection): void {
    connection.stream.cork();
    connection.bind({ statement: this.statement, values: this.values }, true);
    connection.execute({}, true);
    connection.sync();
    connection.stream.uncork();
  }

  handleDataRow({ fields }: { fields: string[] }): void {
    this.rows.push(fields);
  }

  handleCommandComplete(): void {}

  handleError(error: Error): void {
    this.callback(error);
  }

  /** Only now has the statement's transaction committed. */
  handleReadyForQuery(): void {
    this.callback(null, this.rows);
  }
}
