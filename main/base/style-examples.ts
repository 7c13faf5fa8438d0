/** How each name style spells the same tool. */
export const STYLE_EXAMPLES: ReadonlyMap<string, string> = new Map([
  ['snake', 'send_email'],
  ['camel', 'sendEmail'],
  ['pascal', 'SendEmail'],
  ['kebab', 'send-email'],
  ['constant', 'SEND_EMAIL'],
  ['dot', 'send.email'],
  ['train', 'Send-Email'],
  ['flat', 'sendemail'],
  ['opaque', 'tool_01'],
]);
