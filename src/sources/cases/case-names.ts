// The forms in which a title says that it is a case's.

export const CASE_PREFIX =
  /^(?:(?:(?:positive|negative|happy|edge) )?test ?case|test|scenario|case|testfall|caso de (?:teste|prueba)|cas de test|(?:sz|esc|sc|c|sk)[eé]n[aá]rio|caso|prueba|teste|тест(?:[ -]?кейс)?|сценарий|(?:测试)?用例|テストケース)\s*(?:[#№]\s*|(?<=case)[-_])?(?:\d+(?:\.\d+)*\s*(?:[:：.)–—-]\s*|$|(?=\()|(?<=case\s?#?\d+ ))|:\s*)/i;
export const OWN_ID =
  /^(?:\p{Extended_Pictographic}\S? )?(?:[Tt]est ?[Cc]ase:? )?(?:\[(?<id>[A-Z][\w.-]*\d)\]|(?<tc>(?:TC|(?:CT|CP|UAT)(?=\d))[\w.-]*\d|\d+-TC)(?=[\s:：.]|$)|(?<key>[A-Z][A-Z\d]*(?:[-_][A-Z\d]+)*[-_][A-Z]?\d+)(?=:|$| [–—·|-] ))[\s:：.–—·|-]*/u;

export const namesCase = (text: string): boolean => CASE_PREFIX.test(text) || OWN_ID.test(text);

export function idIn(title: string): string | undefined {
  const { id, tc, key } = OWN_ID.exec(title)?.groups ?? {};
  return id ?? tc ?? key;
}
