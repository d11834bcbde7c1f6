//! The words that column names are made of, in the languages that exports come in.
//!
//! Words are lower case and unaccented. A word in two lists is ambiguous, and the column's values decide.

/// A bit set of concepts. A concept, such as `HOTEL`, is what all the words in one list mean.
pub type Concepts = u64;

macro_rules! concepts {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        #[expect(clippy::upper_case_acronyms)]
        enum ConceptBit { $($name),* }
        $($(#[$doc])* pub const $name: Concepts = 1 << ConceptBit::$name as u32;)*
        const LISTS: &[(Concepts, &str)] = &[$(($name, $words)),*];
    };
}

concepts! {
    HOTEL = "hotel hotels hoteles property properties listing business place accommodation lodging establishment \
        offering product item venue resort hostel restaurant unterkunft betrieb etablissement hebergement alojamiento \
        establecimiento albergo struttura alojamento estabelecimento accommodatie obiekt hotelu otel отель отеля \
        гостиница 酒店 飯店 ホテル 施設 호텔";
    REVIEW = "review reviews comment comments feedback testimonial survey bewertung bewertungen rezension rezensionen \
        kommentar kommentare avis commentaire commentaires evaluation resena resenas opinion opiniones comentario \
        comentarios valoracion recensione recensioni commento avaliacao avaliacoes opiniao recensie beoordeling \
        opinia opinie opinii komentarz recension omdome yorum отзыв отзыва отзывы 评论 点评 評論 レビュー 口コミ 리뷰";
    GUEST = "guest reviewer author customer client member traveler traveller visitor profile by gast gastes kunde autor \
        verfasser benutzer nutzer auteur utilisateur voyageur cliente usuario huesped viajero autore utente ospite \
        hospede utilizador klant gebruiker gosc misafir автор гость гостя 用户 作者 投稿者 작성자";
    /// Our own name for the guest.
    USER = "user";
    ID = "id uid uuid guid identifier identifiant identificador kennung code codigo codice 编号";
    NAME = "name nickname nick nom nombre nome naam nazwa imie namn navn adi название имя 名称 名 이름";
    RATING = "rating ratings rate rated score scores scored grade mark points satisfaction zufriedenheit satisfaccion bewertung note punkte punktzahl wertung \
        notation evaluation puntuacion puntaje calificacion valoracion nota voto punteggio valutazione avaliacao \
        pontuacao classificacao cijfer beoordeling waardering ocena betyg puan оценка рейтинг 评分 評分 評価 평점";
    STARS = "star stars bubble bubbles sterne etoiles estrellas stelle estrelas sterren звезды";
    OVERALL = "overall general generale geral global globale gesamt complessivo complessiva algemeen 総合";
    TOTAL = "total totale totaal";
    VALUE = "value";
    SCALE = "scale max maximum best skala echelle escala scala";
    SOURCE = "source platform channel site portal ota provider origin quelle plattform plateforme fuente fonte bron";
    DATE = "date datetime time timestamp day month datum zeitpunkt fecha data tarih dato дата 日期 时间 日付 日 날짜";
    WRITTEN = "published publish publication posted post created create creation submitted submission written \
        reviewed received added erstellt publie publicacion pubblicazione publicacao 投稿 发布";
    STAY = "stay stayed travel traveled travelled trip visit visited experience checkout checkin check out departure \
        arrival aufenthalt abreise anreise reise sejour depart estancia salida soggiorno estadia verblijf 入住";
    UPDATED = "updated update modified edited";
    TITLE = "title headline heading subject summary titel uberschrift betreff titre titulo titolo tytul rubrik baslik \
        заголовок 标题 標題 タイトル 제목";
    TEXT = "text body content contents comment comments verbatim inhalt freitext kommentar kommentare texte contenu \
        commentaire commentaires texto contenido comentario comentarios testo commento conteudo tekst tresc komentarz \
        текст комментарий 内容 正文 本文 コメント 내용";
    /// Text that is the review only if nothing else is.
    NOTE = "note notes remark remarks message description observations bemerkung bemerkungen anmerkung beschreibung \
        remarque remarques observaciones descripcion observacoes opmerking opmerkingen";
    LIKED = "liked like likes positive positives pos pro pros good plus advantages strengths enjoyed loved positiv \
        positives gefallen gefiel gut vorteile positif positifs aime avantages positivo positiva positivos gusto bueno \
        ventajas positivi piaciuto gostou positief positieve pluspunten zalety plusy плюсы достоинства понравилось \
        хорошо 优点";
    DISLIKED = "disliked dislike dislikes negative negatives neg con cons bad minus disadvantages weaknesses improve \
        improved improvement improvements complaint complaints better negativ schlecht nachteile kritik negatif negatifs \
        inconvenients negativo negativa negativos contras malo desventajas negativi contro negatief negatieve \
        minpunten wady minusy минусы недостатки плохо 缺点";
    NOT = "not didn didnt least nicht pas moins no menos non nao niet не";
    LANG = "lang language locale sprache langue idioma lingua taal jezyk язык 语言";
    HIDDEN = "hidden";
    CITY = "city town locality destination stadt ort ville ciudad localidad destino citta localita cidade stad plaats \
        miasto sehir город 城市 都市";
    LOCATION = "location geo geometry coordinates coords gps position";
    ADDRESS = "address street adresse anschrift strasse direccion indirizzo endereco morada adres адрес 地址 住所";
    LAT = "lat latitude breitengrad latitud latitudine breedtegraad широта 纬度";
    LON = "lon lng long longitude langengrad longitud longitudine lengtegraad долгота 经度";
    PRICE = "price rate adr preis prix tarif precio tarifa prezzo preco prijs cena цена 价格";
    TAGS = "tags tag amenities";
    ACTIVE = "active";
    URL = "url link";
    /// An unknown word before a known one, such as `tbl` in `tbl_rating`.
    PREFIX = "";
    /// Marks a column that is not imported: a reply, a count, one aspect's rating, or the crawler's own data.
    OTHER = "response responses reply replies replied respond responded answer owner manager management host internal \
        antwort reponse respuesta risposta resposta reactie odpowiedz ответ 回复 返信 \
        average avg mean aggregate durchschnitt moyenne media promedio gemiddelde \
        count counts number num nr nb n anzahl numero length words days since votes vote helpful useful \
        sub subrating subratings aspect aspects category categories sentiment polarity predicted class \
        cleanliness clean staff service services comfort facilities wifi breakfast food sleep room rooms bed money \
        accuracy communication sauberkeit personal lage zimmer proprete personnel chambre limpieza ubicacion \
        habitacion pulizia limpeza \
        translated translation photo photos image images scraped scrape scraping scrapping crawled crawl seen fetched exported export \
        import extracted birth home hometown nationality country chain brand group type min worst postal zip";
}

/// Words that do not affect a name's meaning.
const FILLERS: &str = "a an the of at on in for to per is was be we us our you your what how did do does would could \
    can about most first last collection t s d l full display formatted plain string str raw info information detail details data result \
    badge format ergebnis что было \
    results items records rows entries list node edges nodes attributes fields obj parts given utc gmt iso unix epoch local \
    night nightly usd eur gbp aspects points pontos puntos aspetti aspectos punten \
    der die das des dem vom von am was hat ihnen ihr de du la le les ce que qui vous avez del el lo los mas te di \
    della dell il da do van het";

/// Words that fit no list: `asin` means two concepts at once, and `long` may be only a prefix.
const COMPOUNDS: &[(&str, Concepts)] =
    &[("asin", HOTEL | ID), ("sku", HOTEL | ID), ("fullname", NAME), ("long", PREFIX)];

/// The possible meanings of a word: `[0]` for a filler, and none for an unknown word.
pub fn concepts_of(word: &str) -> &'static [Concepts] {
    static WORDS: std::sync::LazyLock<foldhash::HashMap<&str, Vec<Concepts>>> = std::sync::LazyLock::new(|| {
        let lists = LISTS.iter().copied().chain([(0, FILLERS)]);
        let words = lists.flat_map(|(concept, list)| list.split_whitespace().map(move |word| (word, concept)));
        let mut concepts = foldhash::HashMap::<_, Vec<_>>::default();
        for (word, concept) in words.chain(COMPOUNDS.iter().copied()) {
            concepts.entry(word).or_default().push(concept);
        }
        concepts
    });
    WORDS.get(word).map_or(&[], Vec::as_slice)
}

pub fn is_known(word: &str) -> bool {
    !concepts_of(word).is_empty()
}
