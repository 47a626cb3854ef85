import { type Insights, sectionsOfInsights } from '../../reports/insights.js';
import { oneLine } from './output.js';

export function insightLines(insights: Insights): string[] {
  return sectionsOfInsights(insights).flatMap(({ heading, lines }) => [
    '',
    heading,
    ...lines.flatMap(({ text, under }) => [`  ${oneLine(text)}`, ...under.map((item) => `    - ${oneLine(item)}`)]),
  ]);
}
