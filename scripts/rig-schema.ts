import { writeFileSync } from 'node:fs';
import { packagePath } from '../main/install/layout.ts';
import { rigJsonSchema } from '../main/rig/json-schema.ts';

writeFileSync(packagePath('resources/rig.schema.json'), `${JSON.stringify(rigJsonSchema(), null, 2)}\n`);
