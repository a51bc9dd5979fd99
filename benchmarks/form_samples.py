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
    ],
}

REPORTED = {
    "References": [
        (
            "{}\n\nWorks Cited\n\n"
            "Harlowe, Denise. The Long Road to the Ballot. Fernhill Press, 2016.\n"
            "Okarie, Tom, and Lena Voss. \u201cWhy Young People Stay Home on Election Day.\u201d\n"
            "    Civic Life Quarterly, vol. 12, no. 3, 2020, pp. 44-61.\n"
            "\u201cVoting Age Around the World.\u201d Student Facts Online, 4 Feb. 2022,\n"
            "    www.example.org/voting-age. Accessed 9 Oct. 2024."
        ),
        (
            "{}\n\nReferences\n"
            "Brandell, K. M., & Osei, P. (2019). Later school start times and adolescent mood: "
            "A two-year study. Journal of Teen Sleep Research, 8(2), 113\u2013129. "
            "https://doi.example.org/10.0000/jtsr.2019.08\n\n"
            "Center for Rested Schools. (n.d.). How much sleep do students need? Retrieved "
            "March 3, 2024, from https://example.org/sleep\n\n"
            "Marwick, J. (2021). The tired generation (2nd ed.). Lanternfield Books."
        ),
        (
            "{}\n\nReference list:\n\n"
            "Aldercott, R. (2014) Mills, Smoke and Money: Britain 1780-1850. 3rd edn. "
            "Leeds: Wharfside Publishing.\n"
            "Nandri, S. (2018) 'Child labour in the cotton towns', Northern Past Review, "
            "41(1), pp. 7-29.\n"
            "Tolbeck Museum (2021) Life in the mill. Available at: "
            "https://museum.example.org/mill (Accessed: 14 November 2023).\n"
        ),
        (
            "{}\n\nREFERENCES\n"
            '[1] A. Renwold and H. Takemi, "Battery storage for small solar grids," '
            "Trans. Rural Energy Syst., vol. 6, no. 4, pp. 201-210, Apr. 2020.\n"
            "[2] M. Delcourt, Basics of Renewable Power. Boston, MA, USA: Gridline, 2017.\n"
            '[3] Open Grid Forum, "Annual cost survey," 2023. [Online]. Available: '
            "https://example.com/survey.pdf"
        ),
        (
            "{}\n\nSources I used:\n"
            "- our history textbook (People and Places) chapter 7\n"
            "- the video we watched in class on tuesday\n"
            "- Dust and Wheat by Carla Penhale\n"
            "- my notes from Mr. Sample's slides"
        ),
        (
            "{}\n\n\nBibliography \n"
            "Corvane, Judith. Salt and Empire: Trade in the Ancient World. Chicago: "
            "Lakemoor University Press, 2009.\n"
            "\u2014\u2014\u2014. \u201cHarbor Taxes Reconsidered.\u201d Old Ports Journal 22, "
            "no. 1 (2013): 55\u201378.\n"
            "Ibbering, Paul, ed. Letters of the Grain Merchants. Translated by Ana Rusel. "
            "London: Tern House, 1998."
        ),
    ],
    "Title pages": [
        (
            "Sample Student\nMr. Sample\nEnglish 10, Period 4\n14 October 2024\n\n"
            "The Price of Growing Up\n\n{}"
        ),
        (
            "Always Connected: How Phones Have Changed the Classroom\n\n"
            "Sample A. Student\nDepartment of Education, Example State University\n"
            "EDU 201: Learning and Society\nDr. Sample\nMarch 8, 2024\n\n\n{}"
        ),
        "sample student   per. 6\n11/2/23\nela essay final draft\n\n{}",
        (
            "UNIVERSITY OF EXAMPLE\nSchool of Humanities\n\n"
            "Module: HIS1004 Making the Modern World\nAssignment 2 - Essay\n"
            "Student ID: 00000000\nSeminar tutor: Dr Sample\n"
            "Submitted: 12th January 2024\nWord count: 1,140 (excluding references)\n\n"
            "To what extent did the railways change everyday life?\n\n{}"
        ),
    ],
    "Footnotes": [
        (
            "{}\n\n"
            "1. Judith Corvane, Salt and Empire: Trade in the Ancient World (Chicago: "
            "Lakemoor University Press, 2009), 42.\n"
            "2. Ibid., 57.\n"
            "3. Paul Ibbering, \u201cThe Grain Fleet,\u201d Old Ports Journal 18, no. 2 "
            "(2009): 101.\n"
            "4. Corvane, Salt and Empire, 88\u201390."
        ),
        (
            "{}\n\n________________\n"
            "\u00b9 R. Aldercott, Mills, Smoke and Money (Leeds, 2014), p. 63.\n"
            "\u00b2 ibid\n"
            "\u00b3 Letter from a mill overseer, 1832, quoted in Aldercott, op. cit., p.71"
        ),
        (
            "{}\n\nNotes\n"
            "[1] Penhale, Dust and Wheat, page 19\n"
            '[2] Class handout, "Farming in the 1930s"\n'
            "[3] See Penhale ch. 4"
        ),
    ],
    "Links": [
        (
            "{}\n\nhttps://www.example.org/science/ocean-plastic\n"
            "https://news.example.com/2023/05/11/bag-ban-results?utm_source=share"
        ),
        "{}\nwhere I got my info: www.example.com/school-uniforms-pros-and-cons",
        (
            "{}\n\nLinks\n"
            "Article about bees - https://example.org/articles/bees-in-decline\n"
            "the graph - example.org/data/hives#figure2\n"
            "Video: https://video.example.com/watch?v=a1B2c3D4"
        ),
    ],
    "Pledges": [
        (
            "{}\n\nOn my honor, I have neither given nor received unauthorized aid on this "
            "assignment.\nSample Student"
        ),
        (
            "Declaration of Originality\n"
            "I confirm that this essay is my own work and that all sources have been properly "
            "acknowledged. It has not been submitted for any other module. I have read and "
            "understood the University's policy on plagiarism.\n"
            "Signed: S. Student      Date: 12/01/2024\n\n{}"
        ),
        "{}\n\nI wrote this myself and didnt use AI, only spell check. - Sample S.",
        (
            "{}\n\nHonor Code: I pledge that this paper represents my own work in accordance "
            "with Example High School rules. (SS)"
        ),
    ],
    "Templates": [
        (
            "Name: ______________________   Date: __________   Period: ____\n\n"
            "Directions: Write a well-organized essay that answers the question. Support your "
            "claim with at least two pieces of evidence. Use complete sentences.\n\n{}"
        ),
        (
            "Unit 3 Writing Task\n"
            "Make a copy of this doc and turn it in by Friday at 11:59pm.\n"
            "Prompt: Should schools require community service? Take a position and defend it.\n"
            "Remember to:\n"
            "\u2022 State your thesis in the first paragraph\n"
            "\u2022 Address a counterclaim\n"
            "\u2022 Proofread!\n\n"
            "Type your essay below this line\n------------------------------\n{}"
        ),
        (
            "{}\n\nBefore you hand in, check:\n"
            "\u2610 I have an introduction, body and conclusion\n"
            "\u2610 I explained my quotes\n"
            "\u2610 I checked spelling and punctuation\n\n"
            "For teacher use only\nIdeas ___/10   Organization ___/5   Conventions ___/5\n"
            "Comments:"
        ),
        (
            "[Your Name]\n[Course]\n\nSection B: Extended response (20 marks)\n"
            "Answer ONE question. You should spend about 45 minutes on this section.\n"
            "Question number: ....\n\nYour answer:\n{}\n\n"
            "Continue on a separate sheet if necessary."
        ),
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
