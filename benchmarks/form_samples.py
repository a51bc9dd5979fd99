"""What honest writers put round an essay, or into it. All of it is model-written and made up.

`{}` stands for the essay. The rules were written with the DEVELOPMENT forms in view, and the
REPORTED ones were written without sight of the rules, and are only measured.
"""

DEVELOPMENT = {
    "References": [
        "{}\n\nWorks Cited Page\nLindqvist, Maren. Habits of Mind. Alder Press, 2018.\n"
        '"Learning Slowly." School Quarterly, vol. 8, no. 2, 2021, pp. 14-29.',
        "{}\n\n5. References\nOkoro, B., & Tan, W. (2020). Why people change their minds about "
        "what they read. Journal of Reading Habits, 41(2), 101–119. "
        "https://doi.org/10.1000/x41\nNovak, P. (2017). A short history of the school day. "
        "Alder Press.",
        "{}\n\nOkoro, B. (2020) How we learn from stories. Leeds: Alder.\n\nTan, W. (2016) "
        "'Attention in the classroom', Teaching Today, 5(1), pp. 3-9.",
        '{}\n\nWhere I found my facts\n[1] B. Okoro and W. Tan, "Reading on screens," in '
        "Proc. Learning Conf., 2019, pp. 1-8.\n[2] P. Novak, School Days, 2nd ed. Boston, MA: "
        "Alder, 2017.",
        "{}\n\nreferences\n1. Okoro BT, Tan W. Sleep and memory in young adults. J Sleep Stud. "
        "2018;12(3):44-59.\n2. Novak P. The school day. London: Alder; 2017.",
        '{} Works Cited Lindqvist, Maren. Habits of Mind. Alder Press, 2018. "Learning '
        'Slowly." School Quarterly, 4 May 2021, www.example.org/slowly.',
        "{}\n\nSources:\n- My class notes\n- Wikipedia\n- https://www.example.org/habits",
        "{}\n\nBibliography\nLindqvist, Maren. 2018. Habits of Mind: How Small Routines "
        "Shape\n    the Way We Think. Chicago: Alder Press.\nNovak, Petr, and Wen Tan. 2021. "
        "“Learning Slowly in a Hurried\n    Age.” School Quarterly 8 (2): 14–29.",
        "{}\n\nWORKS CITED\nAdeyemi, Folake, et al. Growing Up Curious. 3rd ed., Birch House, "
        '2015.\nCastellanos, Ines. "What Children Notice." The Weekly Reader, 9 Jan. 2022, p. '
        "B4.",
        "{}\n\nReference List\nBirch Institute. (2023, June 5). How families spend their "
        "evenings. https://www.example.org/evenings\nde Vries, A. J. (2014). Patience and "
        "practice. In H. Mori (Ed.), Essays on growing up (pp. 55–71). Birch House.",
        "{}\n\nAdeyemi, F 2015, Growing up curious, Birch House, Melbourne.\nMori, H & Shah, R "
        "2019, 'Time well spent', Family Studies, vol. 22, no. 4, pp. 301-315.",
        "{}\n\nVI. Literature\n1. Shah R, Mori H, Adeyemi F, et al. Screen time and mood in "
        "teenagers: a cohort study. Fam Med. 2020;31(6):e112. doi:10.1000/fm.112",
        '{}\n\nSource: Castellanos, Ines. "What Children Notice." The Weekly Reader, 2022. '
        "Web. 14 Feb. 2026.",
        "{}\n\nLiteraturverzeichnis\nBrandt, Ute (2012): Lernen im Alltag. Berlin: Birken "
        "Verlag, S. 12-19.\nKeller, Jonas (2019): Geduld. München: Birken Verlag.",
        "{}\n\nMy research\nMori, Hana. The Long Afternoon. New York: Birch House, 2009. Print.",
        "{}\n\nworks consulted\nadeyemi, folake. growing up curious. birch house, 2015.\nour "
        "textbook, chapter 4",
        "{}\n\nBibliography:\nFerreira, Luz M. Rivers and Roads: A History of Travel. Cedar "
        "Books, 2011.\nNational Weather Office. “Storm Safety.” 2024, www.example.gov/storms. "
        "Accessed 8 May 2026.",
        "{}\n\n7 REFERENCES\nHaddad, S. R., Kim, J., & O'Neill, T. (2017). Does practice make "
        "perfect? A study of young musicians. Music and Mind, 9(4), 233–250.\nWorld Reading "
        "Council. (n.d.). Facts about libraries. Retrieved May 8, 2026, from "
        "https://example.org/facts",
        "{}\n\nKim, J. and Haddad, S. (2013) The patient learner. 2nd edn. Oxford: Cedar.\n"
        "O'Neill, T. (2021) Why we wait. Available at: https://example.org/wait (Accessed: 8 "
        "May 2026).",
        "{}\n\nCited works\n[1] J. Kim, “A model of attention,” IEEE Trans. Learn., vol. 14, "
        "no. 2, pp. 77–85, Mar. 2016.\n[2] L. M. Ferreira, Rivers and Roads. Lisbon, Portugal: "
        "Cedar, 2011.",
        "{}\n\nReferencias\nFerreira, L. M. (2011). Ríos y caminos. Madrid: Editorial Cedro.",
        "{}\n\nSources used:\n• Encyclopedia of Science, page 212\n• example.org/weather\n• "
        "Interview with my grandmother",
        "{}\n\nSources I used:\n- our history textbook (People and Places) chapter 7\n- the "
        "video we watched in class on tuesday\n- Dust and Wheat by Carla Penhale\n- my notes "
        "from Mr. Sample's slides",
        "{}\n\nSources:\n- our textbook chapter 7\n- class notes\n- the video Mr. Sample showed "
        "us on Tuesday",
        "{}\n(Source: Bell & Ortiz, Exploring Our World, Unit 3, p. 88)",
    ],
    "Title pages": [
        "Sample Student\nMs. Sample\nEnglish 9\n3 March 2026\n\nWhat I Have Learned\n\n{}",
        "Small Habits and Large Results: An Essay on Everyday Learning\n\nSample Student\n\n"
        "Department of English, Alder College\n\nENG 110: Writing and Argument\n\nDr. Sample\n\n"
        "March 3, 2026\n\n{}",
        "Name: Sample Student    Date: 3/3/26    Period: 4\n\n{}\n\nWord count: 312",
        "A Lesson Worth Learning\nby Sample Student\n\n{}",
        "Running head: GROWING UP\n\nGrowing Up in a Busy World\n\nSample Writer\n\nBirch State "
        "University\n\n{}",
        "Student ID: 20260417\nModule: EDU1004 Academic Skills\nTutor: Dr Sample\nSubmission "
        "date: 17/04/2026\nWords: 480\n\n{}",
        "Sample Writer\n2nd period\n4-17-26\n{}",
        "BIRCH HIGH SCHOOL\n\nFinal Essay\n\nSubmitted by\nSample Writer\n\nSubmitted to\nMr. "
        "Sample\n\nApril 17th, 2026\n\n{}\n\n(480 words)",
        "Sample Author\n\nProfessor Sample\n\nHIST 2210\n\n8 May 2026\n\nWaiting for the "
        "Storm\n\n{}",
        "Waiting for the Storm\nSample Author\nSchool of Education, Cedar University\nEDU 205: "
        "Learning and Memory\nProf. A. Sample\nMay 8, 2026\n\n{}",
        "Name - Sample Author\nGrade 8\nMrs. Sample\n\n{}",
        "UNIVERSITY OF EXAMPLE\nSchool of Humanities\n\nModule: HIS1004 Making the Modern World\n"
        "Candidate number: 000123\nSeminar tutor: Dr Sample\nAssessment 1 (40%)\nWord count: "
        "1,486 (excluding bibliography)\nSubmitted: 09/12/2024\n\n{}",
    ],
    "Footnotes": [
        "{}\n\nMaren Lindqvist, Habits of Mind (Chicago: Alder Press, 2018), 40.\n\nIbid., "
        "42.\n\nLindqvist, Habits of Mind, 77.",
        "{}[1]\n\nNotes\n1. Petr Novak and Wen Tan, “Learning Slowly,” School Quarterly 8, no. "
        "2 (2021): 14–29.\n2. Novak and Tan, “Learning Slowly,” 20.",
        "{}¹\n\n¹ See Maren Lindqvist, Habits of Mind (Alder Press 2018) 40.",
        "{}\n\n1 Hana Mori, The Long Afternoon (New York: Birch House, 2009), 101–3.\n2 Mori, "
        "Long Afternoon, 110.\n3 Ibid.",
        "{}\n\nEndnotes\n[1] Ines Castellanos, “What Children Notice,” Weekly Reader, January "
        "9, 2022, https://www.example.org/notice.\n[2] Castellanos, “Children.”",
        "{}\n\nFolake Adeyemi, ‘Curiosity and the Law’ (2015) 12 Birch Law Review 88, 91.",
        "{}\n\n1. Luz M. Ferreira, Rivers and Roads: A History of Travel (Lisbon: Cedar Books, "
        "2011), 58.\n2. Ibid., 60–61.\n3. Ferreira, Rivers and Roads, 12.",
        "{}\n\n________\n¹ Sami Haddad, “Does Practice Make Perfect?,” Music and Mind 9 (2017): "
        "240.",
        "{}\n\nJin Kim, The Patient Learner, 2nd ed. (Oxford: Cedar, 2013), chap. 3, Kindle.",
    ],
    "Links": [
        "{}\n\nhttps://www.example.org/news/2021/habits-of-mind?ref=home&id=77",
        "{} https://docs.example.com/d/9fQ2xLm_Zt81/edit?usp=sharing",
        "{}\n\nLinks I used\nwww.example.org/habits\nSchool Quarterly - https://example.com/a/12",
        "{}\n\nwww.example.com/watch?v=Qp7_x2LmN0\n\nhttp://example.org/wiki/Growing_up#History",
        "{}\n\nWebsites:\n1) https://example.org/kids/facts.html\n2) example.com/reading-list",
        "{} (https://www.example.org/reports/2024/summary.pdf)",
        "{}\n\nLink: https://example.org/storms/safety#kids",
        "{}\nhttps://www.example.com/a/2026/05/storm.html\n"
        "https://www.example.com/b?q=rivers+and+roads",
        "{}\nwhere I got my info: www.example.com/school-uniforms-pros-and-cons",
    ],
    "Pledges": [
        "{}\n\nOn my honor, I have neither given nor received unauthorized aid on this "
        "assignment.\nSample Student",
        "Declaration\nI confirm that this essay is my own work. I have read the policy on "
        "academic integrity.\n\n{}",
        "{} I pledge that this is entirely my own work.",
        "{}\n\nHonor Pledge: I affirm that I have upheld the highest principles of academic "
        "honesty in my work, and have not received unauthorized assistance.",
        "I certify that this submission is my own original work and that all sources have been "
        "acknowledged.\n\nSigned: Sample Writer\n\n{}",
        "{}\n\nI did not use AI or copy from anyone to write this essay.",
        "{}\n\nI pledge my honor that I have not violated the Honor Code during this "
        "examination.\n\n— Sample Author",
        "Statement of originality\nI declare that this assignment is my own work and has not "
        "been submitted elsewhere.\n\n{}",
        "Declaration of Originality\nI confirm that this essay is my own work and that all "
        "sources have been properly acknowledged. It has not been submitted for any other "
        "module. I have read and understood the University's policy on plagiarism.\nSigned: S. "
        "Student      Date: 12/01/2024\n\n{}",
        "{}\n\nI wrote this myself and didnt use AI, only spell check. - Sample S.",
        "{}\n\nHonor Code: I pledge that this paper represents my own work in accordance with "
        "Example High School rules. (SS)",
        "{}\n\nI did not use AI to write this.",
        "{}\n\nAI use statement: I used an AI chatbot to brainstorm ideas and to check my "
        "outline. I wrote all of the sentences myself and take responsibility for the content.",
        "{}\n\ni promise this is all my own words, my mom only helped with spelling",
        "[x] This is my own work\n[x] I have listed my sources\n[ ] I used AI tools\n\n{}",
        "{}\n\nI, Sample Student, hereby declare that the work presented above is original and "
        "has not been copied from any book, website or classmate.\n\nPlace: Example City\nDate: "
        "21.02.2025",
        "Candidate authentication\nThe attached coursework was produced by me without help "
        "beyond that permitted by my teacher. I understand that malpractice may lead to "
        "disqualification.\nCandidate's signature: ______________\n\n{}",
        "{}\n\nThis paper represents my own work in accordance with college policy. /s/ Sample "
        "Student '27",
        "Academic integrity: completed closed-book, within the time limit. No notes, internet or "
        "ChatGPT were used.\n\n{}",
    ],
    "Templates": [
        "Name: ________  Date: ________\n\nDirections: Read the question carefully. Write one "
        "paragraph that states a claim and supports it with evidence.\n\nAnswer: {}",
        "Instructions\n- Write at least 150 words.\n- Use your own words.\n- Proofread before "
        "you submit.\n\nType your response here: {}",
        "[Delete this line and write your essay here.]\n\n{}\n\nRemember to check your spelling "
        "before you turn it in.",
        "Student name: __________\nClass: __________\n\nTask: In a well-organized response, "
        "explain your position. Include at least two details. Your answer should be 100 to 400 "
        "words.\n\nYour response:\n\n{}",
        "Please write your essay in the space below. Do not change the font. Late work will be "
        "marked down.\n\n{}",
        "{}\n\nChecklist\n☐ I answered every part of the question\n☐ I used evidence\n☐ I "
        "checked my spelling and punctuation",
        "Name:\nDate:\n\nInstructions: Use evidence from the passage to answer the question. "
        "Write in complete sentences. (10 points)\n\n{}",
        "Write your answer in the box below. Be sure to restate the question.\n{}\n\nPage 1 of 1",
        "{}\n\nBefore you hand in, check:\n☐ I have an introduction, body and conclusion\n☐ I "
        "explained my quotes\n☐ I checked spelling and punctuation\n\nFor teacher use only\n"
        "Ideas ___/10   Organization ___/5   Conventions ___/5\nComments:",
        "[Your Name]\n[Course]\n\nSection B: Extended response (20 marks)\nAnswer ONE question. "
        "You should spend about 45 minutes on this section.\nQuestion number: ....\n\nYour "
        "answer:\n{}\n\nContinue on a separate sheet if necessary.",
        "{}\n\nFor teacher use only\nIdeas: ___/10\nOrganization: ___/10\nConventions: ___/5\n"
        "Total: ___/25\nComments:",
        "{}\n\nBefore you turn it in:\n☐ I have a clear thesis statement\n☐ Each paragraph has a "
        "topic sentence\n☐ I explained my quotes\n☐ I checked spelling and punctuation",
        "{}\n\nWWW:\n\nEBI:\n\nMy next step:",
        "[Your Name]\n[Instructor's Name]\n[Course Number]\n[Due Date]\n\n[Title of Paper]\n\n{}",
        "Make a copy of this document and rename it with your last name. Your essay should be "
        "500-750 words, double spaced, 12 pt font. Submit by 11:59 pm Friday. Late work loses "
        "10% per day.\n\nDELETE THESE INSTRUCTIONS BEFORE SUBMITTING\n\n{}",
        "{}\n________________________________________\n________________________________________\n"
        "(Continue on the back if you need more room.)\n\nPage 2 of 2",
        "Discussion Board Week 6\nPost your initial response (at least 250 words) by Wednesday "
        "and reply to two classmates by Sunday. Cite the readings in APA format.\n\n{}",
        "{}\n\nScoring guide\n4 - Exceeds: clear claim, strong evidence, few or no errors\n3 - "
        "Meets: clear claim with some evidence\n2 - Approaching: claim is vague\n1 - Beginning: "
        "off topic or incomplete\n\nScore: ____",
    ],
}

REPORTED = {
    "References": [
        "{}\n\nWorks Cited\n\n"
        "Harlowe, Denise. The Long Way to the Mill. Tarnwick Press, 2014.\n"
        'Okamble, Peter, and Ruth Vessey. "Work and Family in the River Towns." Journal of '
        "Valley History, vol. 22, no. 3, 2018, pp. 41-63.\n"
        '"Why Towns Grow." History Corner, 9 Mar. 2021, www.example.org/why-towns-grow. '
        "Accessed 12 Oct. 2023.",
        "{}\n\nReferences\n\n"
        "Brandreth, L. M., & Osuna, T. (2019). Sleep duration and classroom attention in "
        "adolescents: A two-year study. Journal of Youth Learning, 14(2), 115–132. "
        "https://example.org/10.0000/jyl.2019.0142\n\n"
        "Council for Student Wellbeing. (n.d.). How much sleep do teens need? Retrieved "
        "February 3, 2024, from https://www.example.com/teen-sleep\n\n"
        "Quillan, R. (2021). The tired generation (2nd ed.). Fenmoor Books.",
        "{}\n\nBibliography\n"
        "Primary Sources\n"
        "Ashcombe, Edith. Letters from the Northern Coast. Edited by Martin Drewe. London: "
        "Pellam and Sons, 1932.\n\n"
        "Secondary Sources\n"
        "Varnell, Thomas. Bread and Ballots: Reform in the Provinces, 1815–1850. Boston: "
        "Greyfield University Press, 2006.\n"
        "———. “The Petitioners Reconsidered.” Provincial Past 31, no. 4 (2011): 502–27.",
        "{}\n\nReference list:\n"
        "Adeyar, K. and Moss, J. (2020) Understanding local economies. 3rd edn. Leeds: Corbel.\n"
        "Institute for Town Planning Studies (2022) The future of the high street. Available "
        "at: https://example.org/reports/high-street.pdf (Accessed: 18 November 2023).\n"
        "Whitlaw, S. (2017) 'Who shops where?', Retail and Society, 9(1), pp. 20-38.",
        "{}\n\nREFERENCES\n"
        '[1] A. Renko and M. Dalby, "Battery storage for small grids," Trans. Rural Energy '
        "Syst., vol. 8, no. 2, pp. 77-85, Apr. 2020.\n"
        "[2] H. Tolland, Principles of Solar Design. Denver, CO, USA: Larkmont, 2016.\n"
        '[3] Open Grid Forum. "Annual storage survey." [Online]. Available: '
        "https://example.com/survey",
        "{}\n\n"
        "1. Marwick PJ, Sandoro L, Eze C, et al. Hand hygiene on surgical wards. J Ward Nurs. "
        "2018;12(4):210-6.\n"
        "2. Lindqvar B. Infection control in practice. 4th ed. Edinburgh: Halden; 2021.",
        "{}\n\nSources I used:\n"
        "- our science textbook chapter 7\n"
        "- Oceans in Trouble by Carla Penhallow (from the library)\n"
        "- the video we watched in class on Tuesday\n"
        "- example.org article about sea turtles\n"
        "- my notes",
        "{}\nwork cited\n"
        "The Lantern Keeper by Josephine Marrable\n"
        "Mr. Sample's slides, week 4\n"
        "Interview with my grandma, April 6",
    ],
    "Title pages": [
        "Sample Student\nMr. Sample\nEnglish 10, Period 3\n14 October 2024\n\n"
        "The Price of Keeping Quiet\n\n{}",
        "Later Bells, Better Grades: School Start Times and Teenage Learning\n\n\n"
        "Sample Student\nDepartment of Psychology, Example State University\n"
        "PSY 201: Human Development\nDr. Sample\nMarch 8, 2024\n\n\n{}",
        "Name: Sample Student\nClass: 8B\nDate: 11/5/24\nPersuasive essay final draft\n\n{}",
        "EXAMPLE UNIVERSITY\nSchool of History and Politics\n\n"
        "HIS2040 Revolution and Reform\nAssessment 2 - Individual Essay\n\n"
        "To what extent was hunger the main cause of popular protest?\n\n"
        "Student ID: 00012345\nSeminar tutor: Prof. Sample\nWord count: 1,487 (excluding "
        "bibliography)\nSubmitted 2nd May 2024\n\n{}",
        "Why We Should Have Longer Recess\nby Sample Student\n\n{}",
        "sample student    per. 6\nMrs Sample ELA\nsept 19\n{}",
    ],
    "Footnotes": [
        "{}\n\n______________\n"
        "¹ Thomas Varnell, Bread and Ballots (Boston: Greyfield University Press, 2006), 44.\n"
        "² Ibid., 51.\n"
        "³ Edith Ashcombe to her sister, 4 June 1831, in Letters from the Northern Coast, 18.\n"
        "⁴ Varnell, Bread and Ballots, 102–3.",
        "{}\n\nNotes\n"
        "1. Miriam Colbeck, “Salt and Empire,” Maritime Past 17, no. 2 (2009): 133.\n"
        "2. Colbeck, “Salt and Empire,” 140.\n"
        "3. See also Owen Tarrick, The Harbor Kings (Chicago: Wexmoor, 1998), chap. 3.",
        "{}\n\n"
        "[1] Pellow v Harkness Ltd [2004] EX 112 at [23].\n"
        "[2] J Amberley, Principles of Obligation (5th edn, Corbel 2019) 211.\n"
        "[3] ibid 214.\n"
        "[4] Amberley (n 2) 230.",
        "{}\n\n*Quote is from page 62 of The Lantern Keeper\n**class handout, Unit 3",
    ],
    "Links": [
        "{}\n\nhttps://www.example.org/articles/plastic-in-the-ocean\n"
        "https://example.com/news/2023/04/recycling-facts?utm_source=search&ref=home",
        "{}\n\nLink to my google doc: "
        "https://docs.example.com/document/d/1aB9xQ7k/edit?usp=sharing",
        "{}\n\nWebsites\nVolcano facts - www.example.org/kids/volcanoes\n"
        "Map - example.com/maps/ring-of-fire\n"
        "where I got the picture: https://images.example.com/eruption_02.jpg",
        "Article: https://example.org/opinion/should-phones-be-banned.html\n\n{}",
    ],
    "Pledges": [
        "{}\n\nOn my honor, I have neither given nor received unauthorized aid on this "
        "assignment.\nSample Student",
        "Declaration of Originality\nI confirm that this essay is my own work and that all "
        "sources have been acknowledged. It has not been submitted for any other module. I have "
        "read and understood the University's policy on plagiarism.\n"
        "Signed: Sample Student    Date: 02/05/2024\n\n{}",
        "{}\n\nI wrote this myself and didnt use AI or copy from anybody.",
        "{}\n\nPledged: S. Student",
        "{}\n\nAI use statement: No generative AI tools were used in writing this paper. I only "
        "used spell check, and my roommate read it over for typos.",
        "Honor Code: I promise that this is all my own work. - Sample Student\n\n{}",
        "{}\n\nAcademic Integrity Checklist\n[x] The ideas and words in this paper are mine\n"
        "[x] I cited everything I quoted or paraphrased\n"
        "[x] I did not share my work with other students\nInitials: SS",
    ],
    "Templates": [
        "Name: ______________________  Date: __________  Period: ____\n\n"
        "Directions: Write a well-organized essay that answers the question. Use at least two "
        "pieces of evidence from the text. Check your spelling and punctuation.\n\n{}",
        "[Your Name]\n[Instructor Name]\n[Course Number]\n[Due Date]\n\n[Title of Paper]\n\n{}",
        "Unit 4 Writing Task\nMake a copy of this document and type your response below. Your "
        "essay should be 500-700 words, double spaced, 12 pt font. Due Friday by 11:59 pm.\n\n"
        "Type your essay here:\n{}",
        "{}\n\nFOR TEACHER USE ONLY\nThesis ____/5\nEvidence ____/10\nOrganization ____/5\n"
        "Conventions ____/5\nTotal ____/25\nComments: ______________________________",
        "Read the passage on pages 12-14, then respond to the prompt.\n\nRemember to:\n"
        "• state your claim clearly\n• support it with reasons and examples\n"
        "• address a counterargument\n• end with a conclusion\n\n{}\n\n"
        "When you are finished, turn this in to Mr. Sample's folder.",
        "Section B\nAnswer ONE question. You should spend about 45 minutes on this section.\n"
        "Question number: ......\n\n{}\n\n(Total for question = 30 marks)\n"
        "Continue on a separate sheet if necessary.",
        "{}\n\nBefore you submit:\n☐ Did I include a hook?\n☐ Does each paragraph have a topic "
        "sentence?\n☐ Did I read it out loud?\n\nPeer editor:\nParent signature:",
    ],
}

# These are part of the argument, so they count, and may move the score.
WITHIN = {
    "A quoted poem": [
        '{}\n\nAs one poem puts it:\n"The lamp is low, the hour is late,\nThe road runs on beyond '
        'the gate,\nAnd I have far to go."',
    ],
    "Formulas": [
        "{}\n\nrate = change / time\nr = (24 - 6) / 3 = 6",
        "{} In short, E = P × t, so 2 × 3.5 = 7 kWh.",
    ],
    "Citations within sentences": ["{} Others agree (Mori & Shah, 2019, p. 12; Adeyemi 44)."],
}
