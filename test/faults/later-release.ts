// Opens a notebook as a release with one more migration would. That migration rewrites a whole table.
import { connect } from '../../main/notebook/connect.ts';
import { readMigrations } from '../../main/notebook/migrate.ts';

const released = readMigrations();
const sql = `
  CREATE TABLE sizes (digest BLOB, size INTEGER, copy BLOB);
  INSERT INTO sizes SELECT digest, length(bytes), bytes FROM payloads;
  CREATE INDEX sizes_by_size ON sizes (size);`;
connect(process.argv[2], [...released, { version: released.at(-1).version + 1, sql }]).close();
