// The conventions that the starter models were trained on.

import { h, showDialog } from "./dom.js";

const EVENTS = {
  "Which word":
    "An event is one word: the main verb (“was taken”), an event noun where no verb carries it (“after induction”), or a state that was found (“was inflamed”). With a light verb it is the verb: “an incision was made”.",
  Step: "Performs one of the steps below, or several: “the mesoappendix and appendix were stapled”.",
  "Other action":
    "A physical act that fits no step: irrigation, hemostasis, drains, catheters, antibiotics, local anesthetic at a wound, counts, dressings, sending a specimen.",
  Observation: "Looking, checking or finding, and the state found: inspected, noted, confirmed, tolerated, inflamed.",
  Report: "An exchange with the patient, family or staff: consent, explaining risks, the time-out.",
  "Not an event":
    "Every other word: was, seemed, began, proceeded, using, “used” before a purpose, “attention was turned”, aims, manner, and an adjective before its noun.",
  Negated:
    "An act that was not done, or a finding that is absent, keeps its label and is negated: “no drain was placed”.",
};

const RELATIONS = {
  Disorder:
    "A disease, injury, symptom or abnormal thing, in the shortest phrase that names it: “pain” in “severe sharp pain”, but all of “blood clot”. Not a procedure, test or drug.",
  Anatomy:
    "A body part or region, with the side and region words before it: “left leg”, “lower back”. No article or possessive.",
  Predicate: "A complaint said with a verb, an adjective or a phrase: “my leg hurts”, “dizzy”, “can’t sleep”.",
  Relation:
    "Press T on what is located, I on the word that says where (in, on, of, behind), and L on each place. “Pain for two weeks” and “surgery on my knee” have none.",
  Status:
    "A complaint is current unless it is denied (“no fever”), hypothetical (“could it be cancer?”), past (“I had a rash as a child”) or someone else’s.",
  Role: "A relation says where a complaint is, unless you mark it as where it radiates (“down my arm”) or where it is not (“not in my chest”).",
  Compound:
    "“Knee pain” is two mentions, related without a word that says where. So is a predicate and its place. “Abdominal pain” and “heart attack” are one disorder each.",
  Concept:
    "One that means the same, no broader and no narrower. If the mention has a side that the concept lacks, choose none.",
  Saving: "Saving a sentence says that it holds these mentions and relations, and no others.",
};

const FACTS = {
  Operation: "The main one, if there are several. Generic is an operation that has no procedure file.",
  Value:
    "What the note says of this operation, and not of an earlier or a planned one. If it is silent, choose not stated.",
  Evidence:
    "The sentence that says so. Shift-click to take in several. A correction also holds in other notes that have its evidence, so leave that empty if no one sentence decides the value.",
  Saving: "Saving a note says that you have checked every row.",
};

const definitions = (pairs) =>
  h(
    "dl",
    {},
    pairs.map(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)]),
  );

export function showGuidelines(mode, procedure) {
  if (mode === "facts") return showDialog("Guidelines", definitions(Object.entries(FACTS)));
  const steps = procedure?.steps.map((step, place) => [`${place + 1}. ${step.name}`, step.description]);
  showDialog("Guidelines", [
    definitions(Object.entries(steps ? EVENTS : RELATIONS)),
    steps && [h("h3", {}, "Steps"), definitions(steps)],
  ]);
}
