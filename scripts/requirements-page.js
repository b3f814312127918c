const introduction = `# Requirements

<!-- Written by: node scripts/requirements.js -->

[The protocol](protocol.md) defines the terms, and \`nlc run --only ID\` judges one requirement.

| Column | Meaning |
|---|---|
| Level | \`core\` requirements make up a [profile](reports.md#profiles). \`extended\` ones run too, but count towards the exit code only under \`--level extended\`, or when \`--only\` names them by id. |
| Role | The part of your target that is judged |
| Since | The [catalogue version](reports.md#catalogue-versions) that brought it. A run of an older version is not held to it. |
| Kind | A \`safety\` promise is broken by something that happens, in any core scenario. A \`liveness\` promise is broken by something that does not happen in time. |
`;

const asText = (words) => words.replace(/[\\`*_[\]<>|&~$]/g, '\\$&').replace(/\s+/g, ' ');

function row({ id, level, role, since = 1, kind, promise, bug }) {
  return `| \`${id}\` | ${level} | ${role} | ${since} | ${kind} | ${asText(promise)}${bug ? ` [Bug](${bug})` : ''} |\n`;
}

function section({ name, requirements }) {
  return `## ${name}\n\n| Id | Level | Role | Since | Kind | Promise |\n|---|---|---|---|---|---|\n${requirements.map(row).join('')}`;
}

export const requirementsPage = (suites) => [introduction, ...suites.map(section)].join('\n');
