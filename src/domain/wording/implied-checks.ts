const anyOf = (words: string, end = ''): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${words.trim().split(/\s+/).join('|')})${end}`, 'iu');

/** How words for checking begin, in English and the commonest other languages in Latin letters. */
const CHECKING = anyOf(`
  v[eé]rif check ensur confirm assert expect validat observ should must make.sure notice note.that
  (?:über)?prüf sicherstell kontroll controle[erz] contrôl s.assur assur compr[ou]e?[bv] asegur certifi(?:que|car) confer[ei]r?\\b
  sprawd[zź] upewni be.sure test.(?:that|if|whether) see.(?:that|if|whether) look.for wait.(?:for|until|till)
  compar inspect examin erwart esperad attendu verwacht oczekiwan beklenen`);

/** Verbs that say how things are, and not what to do. */
const STATING = anyOf(
  `is are was were isn.t aren.t will won.t can cannot does doesn.t gets (?<=\\p{L}.)get sees? (?:dis|re)?appears? shows shown displays displayed
  visible opens closes loads becomes changes turns contains includes remains stays reads says updates works succeeds fails
  has equals matches exists persists returns(?!.to) redirects redirected increases decreases reflects lists
  successful(?:ly)? correctly properly no.longer without.(?:an?.|any.)?errors?
  ist sind wird werden erscheint soll\\p{L}* muss est sont doit doivent appara[iî]\\p{L}+ s.affich\\p{L}+
  está\\p{L}? debe\\p{L}* deve(?:m|r\\p{L}*)? devo vejo veo vois contient affiche exibe redirig\\p{L}+ zeigt toont zichtbaar wyświetla aparece\\p{L}? muestra é è wordt moet jest powin\\p{L}+`,
  '(?!\\p{L})',
);

/** A sentence that begins with a subject other than the tester, and whatever follows an arrow. */
const STATEMENT = /(?:^|[.;!\n] *)(?:the (?!user|tester)|(?:an?|it|there|no|all|this|nothing) )|=>|-->/i;

/** What ends a sentence in "Favorite removed", and what follows a break in "Save it → success toast". */
const OUTCOME =
  /(?<!\b(?:the|an?|as|to|on|if|when)) \p{Ll}{3,}(?<!e)ed *(?:[.;!\n]|$)|(?:[.;:\n→–—]|->| - )[^.;\n]{0,80}\b(?:success|error|message|toast|banner|result)/u;
const OTHER_SCRIPT = /(?!\p{Script=Latin})\p{L}/u;
const QUOTED = /["“„«][^"“„«”»\n]*["”“»]/g;

/**
 * Whether an instruction that the direct engine cannot read may also say what must hold, as in "Save it. A receipt
 * arrives". A needless yes costs a call to the judge, and a wrong no could pass a test falsely.
 */
export function impliesCheck(instruction: string): boolean {
  const bare = instruction.replace(QUOTED, '""');
  return CHECKING.test(instruction) || [STATING, STATEMENT, OUTCOME, OTHER_SCRIPT].some((sign) => sign.test(bare));
}

/** Data is mostly values to type, but a source also keeps there what stood under a label that it does not know. */
export function dataImpliesCheck(data: string): boolean {
  return CHECKING.test(data) || STATING.test(data) || /(?:result|outcome|then)s?\s*[:=]/i.test(data);
}
