/** `npm run messages`: what `main/document/messages/` lacks, and what it no longer needs. */
import { catalogueFaults } from './message-templates.ts';

const { missing, unused } = catalogueFaults();
for (const [template, place] of missing) console.log(`${place}\n  ${JSON.stringify(template)}: "",`);
for (const template of unused) console.log(`unused: ${JSON.stringify(template)}`);
if (missing.length > 0)
  console.log(
    'Translate these in main/document/messages/. List what is no message in scripts/not-messages.json.',
  );
process.exitCode = missing.length + unused.length > 0 ? 1 : 0;
