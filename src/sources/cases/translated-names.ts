/** These may as well name how an earlier run went. */
export const PLAIN_RESULTS = 'Ergebnis, Résultat, Resultado, Risultato, Resultaat, Wynik, Rezultat, Hasil, Результат';

/** What stands under a label of conditions where there are none. */
export const NONE_WORDS =
  'Nothing, Nil, Not applicable, Not required, Keine, Entfällt, Aucun, Aucune, Néant, Ninguno, Ninguna, No aplica, ' +
  'Nenhum, Nenhuma, Não há, Não se aplica, Nessuno, Nessuna, Geen, Brak, Yok, Tidak ada, Không, Không có, ' +
  'Нет, Отсутствует, Отсутствуют, Не требуется, Немає, Відсутні, 无, 無, 暂无, 没有, なし, 無し, 特になし, 없음, 해당 없음';

/** The commonest names of a case's parts in other languages, as people write them. */
export const TRANSLATED_NAMES = {
  id: [
    'Testfall-ID, Testfall-Nr, Identifiant, Identificador, ID del caso, ID do caso, ID caso',
    'Идентификатор, ID тест-кейса, 编号, 用例编号, 用例ID, 测试编号, テストID, テストケースID, ケースID',
    'TC 번호, 테스트 ID, 테스트 케이스 ID, Mã test case',
    'ID del caso de prueba, ID caso de prueba, ID do caso de teste, ID du cas de test, ID przypadku, ID przypadku testowego',
  ],
  title: [
    'Titel, Testfall, Testfallname, Bezeichnung, Szenario, Testszenario, Titre, Nom, Cas de test, Scénario de test',
    'Título, Nombre, Nome, Caso de prueba, Caso de teste, Escenario, Cenário, Cenário de teste, Titolo, Caso di test',
    'Testgeval, Tytuł, Nazwa, Przypadek testowy, Scenariusz, Başlık, Senaryo, Test senaryosu, Judul, Skenario, Tiêu đề',
    'Название, Наименование, Заголовок, Заглавие, Сценарий, Тест-кейс, Назва, Сценарій',
    '标题, 用例, 用例标题, 用例名称, 测试用例, 测试项, 测试场景, 场景, 功能点, 標題',
    'タイトル, テストケース, テストケース名, テスト項目, テスト名, 観点, テスト観点, シナリオ, 제목, 테스트 항목, 테스트 케이스, 시나리오',
    'Escenario de prueba, Título do caso de teste, Título del caso de prueba, Nombre del caso de prueba',
  ],
  description: [
    'Beschreibung, Ziel, Objectif, Descripción, Descrição, Objetivo, Descrizione, Beschrijving, Omschrijving, Opis',
    'Açıklama, Deskripsi, Mô tả, Описание, Цель, Опис, 描述, 用例描述, 测试目的, 概要, 説明, 目的, 설명',
    'Cel, Doel, Obiettivo',
  ],
  tags: ['Etiquetas, Теги, 标签, 关键词, タグ, 태그'],
  preconditions: [
    'Vorbedingung, Vorbedingungen, Voraussetzung, Voraussetzungen, Prérequis, Precondición, Precondiciones',
    'Pré-condição, Pré-condições, Pré-requisitos, Prerrequisitos, Precondizioni, Prerequisiti, Warunki wstępne',
    'Ön koşul, Ön koşullar, Prasyarat, Prakondisi, Điều kiện tiên quyết, Tiền điều kiện',
    'Предусловие, Предусловия, Передумови, 前置条件, 前置條件, 预置条件, 前提, 前提条件, 事前条件, 사전 조건, 전제 조건',
    'Pré-requisito, Voorbereiding, Voorwaarden',
  ],
  steps: [
    'Schritt, Schritte, Testschritt, Testschritte, Aktion, Aktionen, Étape, Étapes, Étape de test, Étapes de test',
    'Paso, Pasos, Pasos a seguir, Paso de prueba, Pasos de prueba, Acción, Acciones, Procedimiento',
    'Passo, Passos, Passos a seguir, Passo de teste, Passos de teste, Passo a passo, Ação, Ações, Procedimento',
    'Passi, Passaggi, Azione, Azioni, Stap, Stappen, Teststappen, Actie, Krok, Kroki, Kroki testowe, Adım, Adımlar',
    'Test adımları, Langkah, Langkah-langkah, Langkah pengujian, Các bước, Các bước thực hiện, Bước thực hiện',
    'Шаг, Шаги, Шаги воспроизведения, Шаги выполнения, Действие, Действия, Крок, Кроки',
    '步骤, 操作, 操作步骤, 测试步骤, 用例步骤, 步骤描述, 执行步骤, 步驟, 測試步驟, 操作步驟',
    '手順, テスト手順, 操作手順, 確認手順, ステップ, 단계, 절차, 테스트 단계, 테스트 절차, 테스트 방법',
    'Durchführung, Passos para execução, Passos de execução, Passos para reproduzir, Pasos para reproducir',
    'Pasos de ejecución, Kroki do wykonania, Kroki do odtworzenia, Akcja',
  ],
  expected: [
    'Erwartet, Erwartung, Erwartetes Ergebnis, Erwartete Ergebnisse, Erwartetes Verhalten, Soll-Ergebnis',
    'Attendu, Résultat attendu, Résultats attendus, Comportement attendu',
    'Esperado, Resultado esperado, Resultados esperados, Comportamiento esperado, Comportamento esperado',
    'Risultato atteso, Risultati attesi, Verwacht resultaat, Oczekiwany rezultat, Oczekiwany wynik, Beklenen sonuç',
    'Hasil yang diharapkan, Hasil diharapkan, Kết quả mong đợi, Kết quả mong muốn',
    'Ожидаемый результат, Ожидаемые результаты, Ожидание, ОР, Очікуваний результат, 预期, 预期结果, 期望结果, 预期输出, 預期結果',
    '期待結果, 期待値, 期待される結果, 期待する結果, 想定結果, 기대 결과, 예상 결과',
    'Verwacht, Oczekiwane rezultaty, Oczekiwane wyniki, Salida esperada, Saída esperada, Erwartete Ausgabe, Sortie attendue',
    PLAIN_RESULTS,
  ],
  data: [
    'Testdaten, Eingabe, Données, Données de test, Datos, Datos de prueba, Datos de entrada, Entrada, Dados',
    'Dados de teste, Dados de entrada, Massa de dados, Dati di test, Dane testowe, Test verisi, Data uji, Dữ liệu test',
    'Тестовые данные, Входные данные, Тестові дані, 测试数据, 输入数据, 输入参数, テストデータ, 入力値, 테스트 데이터, 입력값',
    'Eingaben, Entradas, Dane wejściowe',
  ],
  postconditions: [
    'Nachbedingung, Nachbedingungen, Postcondición, Postcondiciones, Pós-condição, Pós-condições',
    'Warunek końcowy, Warunki końcowe, Постусловие, Постусловия, 后置条件, 事後条件, 사후 조건',
  ],
  passCriteria: [
    'Akzeptanzkriterien, Critères d’acceptation, Critère d’acceptation, Critères de réussite, Critère de réussite',
    'Criterio de éxito, Criterios de éxito, Criterio de aceptación, Criterios de aceptación',
    'Critério de sucesso, Critérios de sucesso, Critério de aceitação, Critérios de aceitação, Critérios de aceite',
  ],
  failCriteria: ['Criterio de fallo, Criterios de fallo, Critério de falha, Critérios de falha'],
  aside: [
    'Tatsächliches Ergebnis, Ist-Ergebnis, Priorität, Bemerkung, Bemerkungen, Résultat obtenu, Priorité, Statut',
    'Remarque, Remarques, Resultado obtenido, Resultados obtenidos, Resultado real, Resultado actual, Prioridad, Estado',
    'Observaciones, Nota, Notas, Evidencia, Evidencias, Resultado obtido, Resultados obtidos, Resultado atual',
    'Prioridade, Observações, Notities, Rzeczywisty rezultat, Priorytet, Фактический результат, Приоритет, Статус',
    'Модуль, Комментарий, 实际结果, 优先级, 备注, 備考, 優先度, 実施結果',
    'Актуальный результат, Фактичний результат, Risultato ottenuto, Hasil aktual, Kết quả thực tế, 実際の結果, 실제 결과',
    'Referência, Referencia, Référence, Status',
  ],
};

/** What the word for "expected" begins with. */
export const EXPECTED_STEMS =
  'erwartet, attendu, esperad, atteso, verwacht, oczekiwan, beklenen, diharapkan, ожидаем, очікуван, 预期, 預期, 期待, 기대';

/** What the word for "actual" begins with. */
export const PAST_RUN_STEMS =
  'tatsächl, ist-ergebnis, resultado atual, resultado actual, resultado real, obtenu, obtenid, obtid, ottenut, rzeczywist, aktual, thực tế, фактич, актуальн, 实际, 実際, 실제';

/** Any name may say that it is the test's, as `Шаги теста` and `Objetivo do teste` do. */
export const OF_THE_TEST =
  / (?:d(?:[eou]|el|e la) (?:cas[o]? de )?(?:teste?s?|pruebas?)|des Test(?:fall)?s|тест(?:а|у|ирования|-кейс[ау])|testu)(?=\P{L}*$)|^\P{L}*(?:test(?=\p{L}{4})|测试|測試|テスト|테스트)/iu;

/** Chinese and Japanese names are made by joining words, with no space between them. */
export const COMPOUND_NAMES = [
  ['steps', /^(?:(?:复现|重现|验证|再現|実行|実施)(?:步骤|手順)|(?:测试|操作)步骤\p{Script=Han}{1,4})$/u],
  ['expected', /^(?:预期|預期|期望|期待)\p{Script=Han}{1,5}$/u],
] as const;
