// Reading what people and agents write, by rules of thumb and with no model. The cue words are English; text in any
// other language is kept all the same, as the goal, the trail and the last reply.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "shared/limits.hpp"
#include "shared/util/markdown.hpp"
#include "shared/util/unicode.hpp"
#include "shared/util/words.hpp"

namespace rch::prose {

// Lower-case words between single blanks, with a blank at each end, so that " word " finds whole words.
inline std::string words_of(std::string_view text) {
  std::string out(text.size() + 2, ' ');
  char* last = out.data();
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (is_alnum(c)) {
      *++last = lower(c);
    } else if (is_ascii(c)) {
      last += c != '\'' && *last != ' ' ? 1 : 0;
    } else if (text.substr(i).starts_with("’")) {
      i += 2;
    } else {
      *++last = c;
    }
  }
  out.resize(static_cast<size_t>(last - out.data()) + (*last == ' ' ? 1 : 2));
  return out;
}

// `words` (from words_of) without the courtesies that it opens with.
inline std::string_view after_courtesies(std::string_view words) {
  while (starts_with_any(words,
                         {" ok ",   " okay ", " please ", " now ",     " so ",       " and ",  " also ", " but ",
                          " hi ",   " hey ",  " hello ",  " thanks ",  " great ",    " good ", " yes ",  " no wait ",
                          " lets ", " just ", " then ",   " alright ", " actually ", " oh ",   " btw "})) {
    words.remove_prefix(words.find(' ', 1));
  }
  return words;
}

// `line` without the marks of a heading, a list item or a quote.
inline std::string_view without_marks(std::string_view line) {
  line = trim(line);
  const size_t marks = line.find_first_not_of("#>-*+0123456789.)");
  if (marks != k_npos && marks > 0 && line[marks] == ' ' && !is_digit(line[marks - 1])) {
    line = trim(line.substr(marks));
  }
  consume(line, "[ ] ");
  return line;
}

// The lines outside code fences, without their marks. Blank ones are dropped.
inline std::vector<std::string_view> prose_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  bool fenced = false;
  for (const std::string_view line : split(text, '\n')) {
    if (starts_with_any(trim(line), {"```", "~~~"})) {
      fenced = !fenced;
    } else if (!fenced && !trim(line).empty()) {
      lines.push_back(without_marks(line));
    }
  }
  return lines;
}

inline std::vector<std::string_view> sentences(std::string_view line) {
  std::vector<std::string_view> found;
  size_t start = 0;
  bool in_code = false;
  for (size_t i = 0; i < line.size(); ++i) {
    in_code = in_code != (line[i] == '`');
    const bool stop = (line[i] == '.' || line[i] == '!' || line[i] == '?') && !in_code;
    const std::string_view so_far = line.substr(start, i + 1 - start);
    if (i + 1 == line.size() ||
        (stop && line[i + 1] == ' ' && !so_far.ends_with("e.g.") && !so_far.ends_with("i.e."))) {
      found.push_back(trim(so_far));
      start = i + 1;
    }
  }
  return found;
}

inline bool ends_as_question(std::string_view text) { return text.ends_with('?') || text.ends_with("？"); }

// "yes", "1", "yep do it": it means something only beside what it answers.
inline bool is_short(std::string_view text) { return text.size() <= 25; }

// Asks for an answer, not for work. "Can you fix it?" asks for work.
inline bool is_question(std::string_view text) {
  const std::string words = words_of(text.substr(0, 200));
  const std::string_view start = after_courtesies(words);
  if (starts_with_any(start, {" explain ", " tell me ", " show me ", " describe ", " can you explain ",
                              " can you tell ", " could you explain ", " quick question "})) {
    return true;
  }
  if (contains_any(words, {" can you ", " could you ", " would you ", " can we ", " please ", " fix "})) {
    return false;
  }
  return ends_as_question(text) ||
         (!contains(text, ". ") && starts_with_any(start, {" what ", " whats ", " why ", " how ", " which ", " who ",
                                                           " where ", " is there ", " does "}));
}

// A greeting, or a bare yes or no.
inline bool is_acknowledgement(std::string_view text) {
  const std::string words = words_of(text.substr(0, 64));
  const std::string_view rest = trim(after_courtesies(words));
  return rest.size() <= 1 || is_any(rest, {"no", "nope", "yep", "yeah", "sure", "thank you", "there", "test"});
}

// Opens with a verb that starts a piece of work, and says on what: "now add dark mode", but not "fix it".
inline bool names_task(std::string_view text) {
  const std::string words = words_of(text.substr(0, 200));
  std::string_view rest = after_courtesies(words).substr(1);
  return is_any(take_until(rest, ' '), {"add", "fix", "implement", "write", "create", "build", "remove", "rename",
                                        "refactor", "migrate", "upgrade", "port", "replace", "support"}) &&
         !rest.empty() && !starts_with_any(rest, {"it ", "that ", "them ", "those ", "both ", "this ", "all "});
}

inline bool drops_task(std::string_view text) {
  const std::string words = words_of(text.substr(0, 64));
  return starts_with_any(after_courtesies(words), {" never mind ", " nevermind ", " forget that ", " forget it ",
                                                   " scrap that ", " new task ", " different task ", " unrelated "});
}

// Turns down what the agent was about to do.
inline bool is_refusal(std::string_view text) {
  return starts_with_any(lower(text.substr(0, 16)) + ".", {"no.", "no,", "no!", "no -", "no don", "nope", "stop.",
                                                           "stop!", "stop,", "wait", "hold on"}) ||
         drops_task(text);
}

// Says to go on with earlier work, so it is no goal of its own.
inline bool is_continuation(std::string_view text) {
  const std::string words = words_of(text.substr(0, 200));
  std::string_view start = after_courtesies(words);
  if (starts_with_any(start, {" can you ", " could you ", " can we "})) {
    start = after_courtesies(start.substr(start.find(' ', start.find(' ', 1) + 1)));
  }
  if (std::string_view rest = start; consume(rest, " continue ")) {
    // "Continue button is misaligned" is about a button.
    const std::string_view word = take_until(rest, ' ');
    return word.empty() || word.ends_with("ing") || !contains(lower(text.substr(0, 200)), "continue ") ||
           is_any(word,
                  {"with", "where", "from", "on",   "the", "please", "and", "but",  "to",    "it",   "that", "this",
                   "our",  "my",    "your", "what", "now", "work",   "as",  "then", "until", "dont", "do"});
  }
  return starts_with_any(start, {" go on ",
                                 " keep going ",
                                 " keep at it ",
                                 " carry on ",
                                 " keep working ",
                                 " pick up where ",
                                 " pick up the work ",
                                 " pick it up ",
                                 " finish it ",
                                 " finish up ",
                                 " finish this ",
                                 " finish that ",
                                 " finish the work ",
                                 " finish the task ",
                                 " finish the rest ",
                                 " finish what ",
                                 " back to ",
                                 " resume work",
                                 " resume the ",
                                 " take over ",
                                 " fix the remaining ",
                                 " do the rest ",
                                 " 继续",
                                 " 请继续",
                                 " 繼續",
                                 " 続け",
                                 " 続き",
                                 " 계속",
                                 " продолж",
                                 " Продолж",
                                 " weiter ",
                                 " mach weiter ",
                                 " continua ",
                                 " continúa ",
                                 " continuar ",
                                 " continuer ",
                                 " continuez ",
                                 " sigue "}) ||
         is_any(start, {" resume ", " proceed ", " go ", " go ahead ", " do it ", " next ", " finish "}) ||
         is_any(words, {" yes ", " ok ", " okay ", " y ", " yes please "}) ||
         contains_any(words, {" left off ", " where were we ", " where you stopped ", " where we stopped ",
                              " the unfinished work "});
}

// Whether `words` (from words_of) open as a rule does.
inline bool opens_rule(std::string_view words) {
  words = after_courtesies(words);
  return starts_with_any(
             words,
             {" dont ",       " do not ",  " never ",    " always ",      " keep ",     " only ",        " avoid ",
              " no new ",     " no more ", " no third ", " no external ", " no extra ", " no breaking ", " no changes ",
              " without ",    " prefer ",  " leave ",    " stick ",       " preserve ", " make sure ",   " remember ",
              " constraint",  " rule ",    " ensure ",   " from now on ", " must ",     " important ",   " under no ",
              " no cambies ", " no uses ", " nunca ",    " не "}) &&
         !starts_with_any(
             words, {" never mind ", " dont worry ", " dont know ", " keep going ", " keep working ", " keep at it "});
}

// Whether `words` (from words_of) state a rule anywhere. A pasted "argument must be str" is none.
inline bool states_rule(std::string_view words) {
  if (starts_with_any(after_courtesies(words), {" use ", " stop ", " no use "})) {
    return true;
  }
  return contains_any(words, {" must ",         " mustnt ",      " should not ",    " shouldnt ",
                              " should never ", " should only ", " we never ",      " we always ",
                              " we dont ",      " we do not ",   " i dont want ",   " not allowed ",
                              " off limits ",   " has to ",      " needs to stay ", " should stay ",
                              " constraint ",   " cant change ", " cannot change ", " we cant ",
                              " we cannot ",    " you cant ",    " you may not ",   "不要",
                              "必须",           "禁止",          "ないで"}) &&
         !contains_any(words, {"error ", "exception ", " warning "});
}

// The part of a sentence that sets a limit: from "fix it, but keep the signature", the part after "but".
inline std::string_view limit_in(std::string_view sentence) {
  if (sentence.size() > 2 * k_limits.line_bytes || ends_as_question(sentence)) {
    return {};
  }
  const auto opens_limit = [](std::string_view clause) { return opens_rule(words_of(clause.substr(0, 48))); };
  if (opens_limit(sentence)) {
    return sentence;
  }
  for (size_t at = 0; (at = sentence.find(' ', at + 1)) != k_npos;) {
    const std::string_view before = sentence.substr(0, at);
    const std::string_view clause = sentence.substr(at + 1);
    const bool joint = is_one_of(before.back(), ",;:-(") || before.ends_with(" and") || before.ends_with(" but") ||
                       before.ends_with("—");
    if ((joint && opens_limit(clause)) ||
        (clause.starts_with("without ") && clause.substr(0, clause.find(' ', 8)).ends_with("ing"))) {
      return clause;
    }
  }
  return states_rule(words_of(sentence)) ? sentence : std::string_view();
}

inline Strings constraints(std::string_view text, size_t most) {
  // A document's steps are full of "use" and "only"; out of their place they would mislead.
  const bool is_document = contains(text, "\n## ");
  Strings found;
  for (const std::string_view line : prose_lines(text)) {
    for (const std::string_view sentence : sentences(line)) {
      const std::string_view limit = found.size() < most ? limit_in(sentence) : "";
      if (limit.size() >= 8 &&
          (!is_document || contains_any(words_of(limit), {" not ", " dont ", " never ", " must "}))) {
        found.push_back(cut_line(limit, k_limits.line_bytes));
      }
    }
  }
  return found;
}

struct NextStep {
  std::string text;
  bool labelled = false;  // It says "next", as against a passing "I'll…".
};

// What a reply says comes next: a labelled line or list if it has one, else its last sentence of intent.
inline NextStep next_step(std::string_view reply) {
  const std::vector<std::string_view> lines = prose_lines(reply);
  std::string labelled;
  std::string_view intended;
  for (size_t i = 0; i < lines.size(); ++i) {
    for (const std::string_view sentence : sentences(lines[i])) {
      const std::string words = words_of(sentence);
      const size_t colon = std::min(sentence.find(':'), sentence.size());
      if (colon < 32 &&
          is_any(words_of(sentence.substr(0, colon)),
                 {" next ", " next step ", " next steps ", " next up ", " up next ", " remaining ", " remaining work ",
                  " todo ", " to do ", " still to do ", " left to do ", " whats left ", " whats next "})) {
        const auto offset = static_cast<size_t>(sentence.data() - lines[i].data()) + colon;
        const std::string_view rest =
            lines[i].substr(std::min(lines[i].find_first_not_of(":*_ ", offset), lines[i].size()));
        const size_t end = std::min(lines.size(), i + 4);
        labelled = !rest.empty() ? std::string(rest) : join(std::span(lines).subspan(i + 1, end - i - 1), "; ");
      } else if (starts_with_any(after_courtesies(words), {" next ", " ill ", " i will ", " i need to ", " todo "}) ||
                 contains_any(words, {"next step ", "still need", "remains to ", "left to do ", "next ill ",
                                      "next i will ", "what remains "})) {
        intended = contains_any(words, {" let me know ", " if you "}) ? intended : sentence;
      }
    }
  }
  return {cut_line(labelled.empty() ? intended : labelled, k_limits.line_bytes),
          !labelled.empty() || contains_any(intended, {"Next", "next step"})};
}

// Whether a reply ends by asking for a credential, which the answer will then hold with no name beside it.
inline bool asks_for_secret(std::string_view reply) {
  const std::string_view end = reply.substr(reply.size() - std::min<size_t>(reply.size(), 160));
  if (!contains(end, "?") && !trim(end).ends_with(':') && !contains(end, "lease ")) {
    return false;
  }
  return contains_any(words_of(end), {" password ", " passphrase ", " token ", " api key ", " secret ", " credential"});
}

// The last question of a reply, with the options around it if the answer picks one by number or letter.
inline std::string question_in(std::string_view reply, std::string_view answer) {
  std::string question;
  for (const std::string_view line : prose_lines(reply)) {
    for (const std::string_view sentence : sentences(line)) {
      question = ends_as_question(sentence) ? sentence : question;
    }
  }
  question = cut_line(question, k_limits.line_bytes / 2);
  std::string choice(trim(replace_all(words_of(answer), " option ", " ")));
  std::string_view chosen;
  for (std::string_view line : split(choice.size() == 1 ? reply : "", '\n')) {
    const std::string start = words_of(line.substr(0, 16));
    if (start.starts_with(format(" option {} ", choice)) ||
        (start.starts_with(format(" {} ", choice)) && line.substr(0, 8).find_first_of(".):") != k_npos)) {
      chosen = trim(line);
    }
  }
  return chosen.empty() ? question : std::string(trim(question + " " + cut_line(chosen, k_limits.line_bytes / 2)));
}

// A long prompt in `most` bytes. A document keeps its title and outline; anything else its start and its end, since
// the request often follows a pasted log.
inline std::string condense(std::string_view text, size_t most) {
  text = trim(text);
  // A lone "# " more often starts a comment in pasted code than a heading.
  if (!text.starts_with("## ") && !contains(text, "\n## ") &&
      !(text.starts_with("Implement the following plan") && contains(text, "\n# "))) {
    return cut_middle(text, most);
  }
  const std::vector<markdown::Block> blocks = markdown::outline(text);
  const auto headings =
      static_cast<size_t>(std::ranges::count(blocks, markdown::Kind::heading, &markdown::Block::kind));
  if (headings == 0) {
    return cut_middle(text, most);
  }
  // Each heading gets an equal share, which the text below it fills.
  const size_t share = text.size() <= most ? most : std::max<size_t>(most / (headings + 1), 40) - 4;
  Strings lines(1);
  size_t seen = 0;
  for (const markdown::Block& block : blocks) {
    std::string& line = lines.back();
    if (block.kind == markdown::Kind::heading) {
      if (seen++ == 0 && line.size() < 80) {
        line += (line.empty() ? "" : " ") + block.text;
        lines.emplace_back();
      } else {
        lines.push_back(format("- {}:", block.text));
      }
    } else if (line.size() < share && (block.kind != markdown::Kind::code || text.size() <= most)) {
      line += (line.empty()                                                 ? ""
               : block.kind == markdown::Kind::item && !line.ends_with(':') ? "; "
                                                                            : " ") +
              block.text;
    }
  }
  std::erase(lines, "");
  for (size_t i = 0; i < lines.size(); ++i) {
    lines[i] = cut_line(lines[i], i == 0 ? std::max(share, k_limits.line_bytes) : share);
    lines[i].resize(lines[i].size() - (lines[i].ends_with(':') && i > 0 ? 1 : 0));
  }
  const std::string closing = cut_middle(blocks.back().text, std::min(k_limits.line_bytes, most) / 2);
  const std::string all = join(lines, "\n");
  if (closing.empty() || blocks.back().kind != markdown::Kind::paragraph ||
      (all.size() <= most && all.ends_with(blocks.back().text))) {
    return cut(all, most);
  }
  return format("{}\n{}", cut(all, most - std::min(most, closing.size() + 1)), closing);
}

// How many distinct longer words two texts share.
inline size_t shared_words(std::string_view first, std::string_view second) {
  const std::string theirs = words_of(second);
  const std::string ours = words_of(first);
  std::vector<std::string_view> shared;
  for (const std::string_view word : split(ours, ' ')) {
    if (word.size() >= 4 && contains(theirs, format(" {} ", word)) && std::ranges::count(shared, word) == 0 &&
        !is_any(word, {"that", "this", "with", "from", "please", "when", "then", "should", "make", "have", "into"})) {
      shared.push_back(word);
    }
  }
  return shared.size();
}

}  // namespace rch::prose
