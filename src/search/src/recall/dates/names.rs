//! The words of the calendar, folded, in English, German, French, Spanish, Portuguese, Italian,
//! Dutch, Russian, Chinese, Japanese and Korean. Commas part the entries of a list.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::text::fold_accents;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Day,
    Weekend,
    Week,
    Month,
    Year,
}

const MONTHS: [&str; 12] = [
    "january,jan,januar,janvier,enero,janeiro,gennaio,januari,январь,января,январе",
    "february,feb,februar,fevrier,febrero,fevereiro,febbraio,februari,февраль,февраля,феврале",
    "march,mar,marz,mars,marzo,marco,maart,март,марта,марте",
    "april,apr,avril,abril,aprile,апрель,апреля,апреле",
    "may,mai,mayo,maio,maggio,mei,май,мая,мае",
    "june,jun,juni,juin,junio,junho,giugno,июнь,июня,июне",
    "july,jul,juli,juillet,julio,julho,luglio,июль,июля,июле",
    "august,aug,aout,agosto,augustus,август,августа,августе",
    "september,sep,sept,septembre,septiembre,setembro,settembre,сентябрь,сентября,сентябре",
    "october,oct,oktober,octobre,octubre,outubro,ottobre,октябрь,октября,октябре",
    "november,nov,novembre,noviembre,novembro,ноябрь,ноября,ноябре",
    "december,dec,dezember,decembre,diciembre,dezembro,dicembre,декабрь,декабря,декабре",
];

pub const WEEKDAYS: [&str; 7] = [
    "monday,montag,lundi,lunes,lunedi,maandag,понедельник",
    "tuesday,dienstag,mardi,martes,martedi,dinsdag,вторник",
    "wednesday,mittwoch,mercredi,miercoles,mercoledi,woensdag,среду",
    "thursday,donnerstag,jeudi,jueves,giovedi,donderdag,четверг",
    "friday,freitag,vendredi,viernes,venerdi,vrijdag,пятницу",
    "saturday,samstag,samedi,sabado,sabato,zaterdag,субботу",
    "sunday,sonntag,dimanche,domingo,domenica,zondag,воскресенье",
];

/// From March on, three months each, as north of the equator.
pub const SEASONS: [&str; 4] = [
    "spring,fruhling,printemps,primavera,весной",
    "summer,sommer,verano,verao,zomer,летом",
    "autumn,fall,herbst,automne,otono,outono,autunno,herfst,осенью",
    "winter,hiver,invierno,inverno,зимой",
];

/// A phrase comes before any that it contains.
pub const RELATIVE: [(Unit, i32, &str); 16] = [
    (
        Unit::Day,
        -2,
        "day before yesterday,vorgestern,avant hier,anteayer,anteontem,\
         eergisteren,позавчера,一昨日,그저께",
    ),
    (
        Unit::Day,
        -1,
        "yesterday,last night,gestern,hier,ayer,anoche,ontem,ieri,gisteren,вчера,昨天,昨日,昨晚,어제",
    ),
    (
        Unit::Day,
        0,
        "today,tonight,this morning,this afternoon,this evening,heute,\
         aujourd hui,hoy,hoje,oggi,vandaag",
    ),
    (Unit::Day, 0, "сегодня,今天,今日,今朝,오늘"),
    (
        Unit::Day,
        1,
        "tomorrow,demain,amanha,domani,завтра,明天,明日,내일",
    ),
    (
        Unit::Weekend,
        -1,
        "last weekend,past weekend,letztes wochenende,letzten wochenende,week end dernier,上周末",
    ),
    (
        Unit::Week,
        -1,
        "last week,past week,previous week,letzte woche,letzten woche,\
         semaine derniere,semana pasada",
    ),
    (
        Unit::Week,
        -1,
        "semana passada,settimana scorsa,scorsa settimana,vorige week,прошлой неделе,上周,上週,先週,지난주",
    ),
    (
        Unit::Week,
        0,
        "this week,diese woche,cette semaine,esta semana,questa settimana,deze week,этой неделе",
    ),
    (Unit::Week, 0, "这周,本周,今週,이번주"),
    (
        Unit::Week,
        1,
        "next week,nachste woche,semaine prochaine,proxima semana,volgende week,下周,来週,다음주",
    ),
    (
        Unit::Month,
        -1,
        "last month,past month,previous month,letzten monat,mois dernier,mes pasado,mes passado",
    ),
    (
        Unit::Month,
        -1,
        "mese scorso,vorige maand,прошлом месяце,上个月,先月,지난달",
    ),
    (
        Unit::Month,
        0,
        "this month,diesen monat,ce mois,este mes,questo mese,deze maand,этом месяце,这个月,今月,이번달",
    ),
    (
        Unit::Year,
        -1,
        "last year,letztes jahr,annee derniere,ano pasado,ano passado,\
         anno scorso,прошлом году,去年,작년",
    ),
    (
        Unit::Year,
        0,
        "this year,dieses jahr,cette annee,este ano,quest anno,dit jaar,этом году,今年,올해",
    ),
];

pub const UNITS: [(Unit, &str); 4] = [
    (
        Unit::Day,
        "day,days,tag,tagen,jour,jours,dia,dias,giorno,giorni,dag,dagen,день,дня,дней,天,日,일",
    ),
    (
        Unit::Week,
        "week,weeks,woche,wochen,semaine,semaines,semana,semanas,settimane,\
         weken,недели,недель,周,週間,주",
    ),
    (
        Unit::Month,
        "month,months,monat,monaten,mois,mes,meses,mese,mesi,maanden,месяц,месяца,месяцев,个月,ヶ月,개월",
    ),
    (
        Unit::Year,
        "year,years,jahr,jahren,an,ans,ano,anos,anno,anni,jaar,год,года,лет,年,년",
    ),
];

/// From one on.
pub const COUNTS: [&str; 10] = [
    "one,a,an,einem,einer,un,une,una,um,uma,een,一",
    "two,couple,zwei,deux,dos,dois,duas,due,twee,два,две,两,二",
    "three,few,drei,trois,tres,tre,drie,три,三",
    "four,vier,quatre,cuatro,quatro,quattro,четыре,四",
    "five,funf,cinq,cinco,cinque,vijf,пять,五",
    "six,sechs,seis,sei,zes,шесть,六",
    "seven,sieben,siete,sete,sette,zeven,семь,七",
    "eight,acht,huit,ocho,oito,otto,восемь,八",
    "nine,neun,neuf,nueve,nove,negen,девять,九",
    "ten,zehn,dix,diez,dez,dieci,tien,десять,十",
];

pub const AGO_AFTER: &str = "ago,fa,geleden,atras,назад,前,전";
pub const AGO_BEFORE: &str = "vor,il y a,hace,ha";
pub const LAST: &str =
    "last,past,letzten,letzte,letztes,derniers,ultimos,ultimi,afgelopen,последние";
/// "Mardi dernier".
pub const LAST_AFTER: &str = "dernier,pasado,passado,scorso,scorsa";
pub const THIS: &str = "this,diesen,este,questo,deze";
pub const NEXT: &str = "next,coming,nachsten";
pub const BEFORE: &str = "before,until,vor,bis,avant,antes de,до";
pub const SINCE: &str = "since,after,seit,nach,depuis,apres,desde,dopo,sinds,после";
/// These make a date of a month or a year that stands alone, and tell "in May" from "may I".
pub const DURING: &str = "in,of,from,during,for,early,mid,late,between,im,en,em,de,a,nel,в";
/// Before a weekday, these words make it a date. "The Friday routine" names no date.
pub const ON: &str = "on,next,coming,am,nachsten,el,op,во";
/// After a weekday, these words make it a date, as in "Tuesday's note".
pub const TIMES_OF_DAY: &str = "s,morning,afternoon,evening,night,abend,matin,soir";
/// These verbs tell whether "on Monday" is the last Monday or the next.
pub const PAST_TENSE: &str = "did,was,were,had,happened";
pub const FUTURE_TENSE: &str = "will,ll,do,is,are,s,planned,scheduled,due";
/// With no date beside them, these ask for the newest note.
pub const NEWEST: &str =
    "last,latest,recent,recently,lately,newest,zuletzt,letzte,dernier,derniere,ultima,ultimo,最近";
/// From the first on. Speech recognisers write them out.
pub const ORDINALS: &str = "first,second,third,fourth,fifth,sixth,seventh,eighth,ninth,tenth,\
    eleventh,twelfth,thirteenth,fourteenth,fifteenth,sixteenth,seventeenth,eighteenth,nineteenth,\
    twentieth";
pub const UP_TO: &str = "to,until,through,bis,au,al,hasta,до";
pub const BETWEEN: &str = "between,zwischen,entre,tra,tussen,между";

pub fn lists(list: &str, word: &str) -> bool {
    list.split(',').any(|entry| entry == word)
}

/// For a word as it is written.
pub fn month(word: &str) -> Option<i8> {
    static NUMBERS: LazyLock<HashMap<&str, i8>> = LazyLock::new(|| {
        (1..)
            .zip(MONTHS)
            .flat_map(|(number, names)| names.split(',').map(move |name| (name, number)))
            .collect()
    });
    // Folding is costly, and no month has a name of another length.
    if !(3..=18).contains(&word.len()) {
        return None;
    }
    NUMBERS.get(fold_accents(word).as_str()).copied()
}

/// Whether `before` ends in one of `phrases`.
pub fn follows(before: &str, phrases: &str) -> bool {
    let before = before.trim_end();
    phrases
        .split(',')
        .filter_map(|phrase| before.strip_suffix(phrase))
        .any(|rest| !rest.ends_with(char::is_alphanumeric))
}
