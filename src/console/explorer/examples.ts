export const EXAMPLES: Record<string, string> = {
  'The latest runs': `query {
  runs(first: 5) {
    totalCount
    nodes {
      title
      status
      reviewState
      failure { type reason }
    }
  }
}`,
  'How often people disagreed': `query {
  aiEfficacy {
    total {
      overrideRate { value interval { low high } }
      falsePassRate { value }
    }
  }
}`,
  'Why verdicts were given': `query {
  decisionHistory(first: 10, filter: { kinds: [VERDICT, REVIEW] }) {
    nodes { time actorName text run { title } }
  }
}`,
  'Follow every run, live': `subscription {
  runsChanged {
    run { title state status }
  }
}`,
};
