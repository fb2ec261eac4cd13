"""What a column's name or a class's label suggests, in English and Portuguese. A name alone never decides."""

import re
import unicodedata
from functools import cached_property


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYS = vocabulary("id uuid guid identifier identificador cpf cnpj ssn isbn matricula protocolo")
CODES = vocabulary("cod codigo cep zipcode postcode sku ibge fips ddd cnae ncm")
CODES_AT_THE_END = vocabulary("code zip")  # zip_code is a code; code_size is not
NUMBERING = vocabulary(
    "n no nr nro num number numero row rowname rownames linha index indice idx obs observation observacao "
    "seq sequence sequencia ordem record registro case caso item unnamed column coluna serial key chave"
)
BUYERS = vocabulary("customer client cliente")
SUBJECTS = BUYERS | vocabulary(
    "patient paciente subject sujeito participant participante person pessoa individual individuo "
    "user usuario student aluno estudante employee funcionario respondent member household animal"
)
BILLS = vocabulary("fatura ticket conta")
DOCUMENTS = BILLS | vocabulary(
    "order pedido invoice nf account contract contrato transaction transacao policy apolice "
    "phone telefone celular sample amostra processo"
)
VERSIONS = vocabulary("version versao release model modelo ref reference referencia lot lote batch section secao")
FILLERS = vocabulary("de do da of")
CALENDAR = vocabulary("date data datetime timestamp year ano yr quarter trimestre month mes week semana day dia")
TIMES = CALENDAR | vocabulary("t time tempo hour hora minute minuto second segundo period periodo")
LIFE_EVENTS = vocabulary("birth birthday birthdate born dob nascimento nasc hire hired admissao contratacao built")
YEARS = vocabulary("year yr ano")
PARTS_OF_A_YEAR = vocabulary("quarter qtr trimestre semester semestre bimestre month mes week wk weekofyear semana")
PERIODS = (
    YEARS
    | PARTS_OF_A_YEAR
    | vocabulary("date data day dia t time period periodo wave onda round rodada yearmonth anomes")
)
PERIOD_QUALIFIERS = vocabulary(
    "fiscal calendar iso ref referencia competencia sales venda id start end ending inicio fim"
)
CYCLES = vocabulary("weekday dow dayofweek season estacao shift turno")
THINGS = vocabulary(
    "store shop outlet branch loja filial product produto region regiao dept department departamento firm company "
    "empresa school escola hospital plant fabrica site country pais city cidade municipio county district "
    "machine maquina seller vendedor"
)
LEVERS = vocabulary("discount desconto promo promotion promocao ads spend gasto rate taxa pct percent level nivel")
REMARKS = vocabulary("obs observacao observacoes comment comments comentario notes split fold set")
MEASURES = TIMES | vocabulary(
    "x age idade dose temp temperature temperatura price preco size tamanho area distance distancia weight peso "
    "height altura depth profundidade speed velocidade experience experiencia income renda revenue receita "
    "population populacao value valor amount km kg cm mm m2 pop volume gdp pib budget orcamento total saldo "
    "balance sales vendas faturamento cost custo views"
)
COUNTS = vocabulary(
    "n num number numero count qty qtd qtde quantity quantidade total units unidades rooms bedrooms quartos "
    "children filhos visits visitas claims sinistros goals gols sales vendas price preco days dias"
)
CLASSES = vocabulary("class classe label rotulo type tipo category categoria group grupo cluster digit digito species")

# Likely targets, the likeliest kind first.
OUTCOMES = vocabulary("target alvo outcome desfecho response resposta")
EVENTS = vocabulary(
    "churn churned default defaulted survived fraud fraude attrition exited failed approved converted diagnosis "
    "purchased bought canceled cancelled clicked subscribed left died death disease spam malignant "
    "cancelou cancelado inadimplente inadimplencia atrasou sobreviveu aprovado comprou evasao diagnostico obito"
)
LABELS = vocabulary("y label rotulo class classe status situacao species especie result resultado")
RESULTS = vocabulary("sales vendas revenue receita faturamento profit lucro demand demanda units unidades yield mpg")
PRICES = vocabulary("price saleprice preco salary salario wage rent aluguel charges frete")
AMOUNTS = RESULTS | PRICES | vocabulary("cost custo")
GRADES = vocabulary("value valor total score nota quality qualidade rating tip gorjeta close fechamento")
RATES = vocabulary("unit unitario per por m2 sqft competitor concorrente log")  # unit_price explains a total
YES = vocabulary("1 true t verdadeiro v yes y sim s positive positivo pos")
NO = vocabulary("0 false f falso no n nao not non sem negative negativo neg")


def words(text: str) -> list[str]:
    """The words of a name, without case or accents.

    >>> words("PassengerID"), words("Nº do pedido")
    (['passenger', 'id'], ['no', 'do', 'pedido'])
    """
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?:2\b)?|\d+", plain)]


class Name:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def words(self) -> list[str]:
        found = [word for word in words(self.text) if not word.isdigit()]
        if len(found) == 1 and found[0].endswith("id") and found[0][:-2] in SUBJECTS | DOCUMENTS | NUMBERING:
            return [found[0][:-2], "id"]
        return found

    def has(self, known: frozenset[str]) -> bool:
        return any(word in known or word.removesuffix("s") in known for word in self.words)

    def is_only(self, *known: frozenset[str]) -> bool:
        return all(any(word in each for each in (*known, FILLERS)) for word in self.words)

    def ends_are(self, known: frozenset[str]) -> bool:
        """English puts the telling word last (customer_id), and Portuguese first (id_cliente)."""
        return not known.isdisjoint(self.words[:1] + self.words[-1:])

    @property
    def is_code(self) -> bool:
        last_word = bool(self.words) and self.words[-1] in CODES_AT_THE_END and "of" not in self.words
        first_word = len(self.words) > 1 and self.words[0] == "cd"  # cd_loja, but not CD4
        return first_word or last_word or self.ends_are(KEYS) or self.ends_are(CODES)

    @property
    def is_period(self) -> bool:
        """week, Week No or ano_mes, but not "weeks" or "day of week", which count or go round."""
        goes_round = not {"day", "dia"}.isdisjoint(self.words) and not PARTS_OF_A_YEAR.isdisjoint(self.words)
        is_about_time = not PERIODS.isdisjoint(self.words) and self.is_only(PERIODS, PERIOD_QUALIFIERS, NUMBERING)
        return is_about_time and not goes_round

    @property
    def is_thing(self) -> bool:
        """Store or numero_loja, whose numbers are names, but not "stores", which counts them."""
        return not THINGS.isdisjoint(self.words) and self.is_only(THINGS, NUMBERING)

    @property
    def is_subject(self) -> bool:
        """Someone who may be measured several times: patient, id_cliente, or a bare id."""
        only = self.is_only(SUBJECTS, KEYS, CODES, CODES_AT_THE_END, NUMBERING)
        return only and (self.has(SUBJECTS) or self.has(KEYS))
