const introduction = `# Requirements

<!-- Written by: node scripts/requirements.js -->

A **requirement** is one promise that an implementation must keep. This page lists the built-in ones, grouped by suite. Each is a short summary: [the protocol](protocol.md) states the duties in full, and defines the terms that they use. In a promise, "it" is the program that has the row's role.

To judge a single requirement, give its id to \`--only\`:

\`\`\`sh
nlc run --target nlc.yaml --only drain/uncordon-ack-true
\`\`\`

| Column | Meaning |
|---|---|
| Level | The \`core\` requirements of a suite and a role make up a [profile](reports.md#profiles), and always count towards the exit code. The \`extended\` ones run too, but they count only under \`--level extended\`, or when \`--only\` names them by their ids. |
| Role | The [program of your target](targets.md#roles) that is judged |
| Since | The [catalogue version](reports.md#catalogue-versions) that added the requirement. A saved run of an older version is not held to it. |
| Kind | A \`safety\` promise says that something never happens, and any core scenario can show it broken. A \`liveness\` promise says that something happens in time. |
| Promise | What must hold. "Bug" links to a public report of a bug that broke this promise. |
`;

const asText = (words) => words.replace(/[\\`*_[\]<>|&~$]/g, '\\$&').replace(/\s+/g, ' ');

function row({ id, level, role, since = 1, kind, promise, bug }) {
  return `| \`${id}\` | ${level} | ${role} | ${since} | ${kind} | ${asText(promise)}${bug ? ` [Bug](${bug})` : ''} |\n`;
}

function section({ name, requirements }) {
  return `## ${name}\n\n| Id | Level | Role | Since | Kind | Promise |\n|---|---|---|---|---|---|\n${requirements.map(row).join('')}`;
}

export const requirementsPage = (suites) => [introduction, ...suites.map(section)].join('\n');
